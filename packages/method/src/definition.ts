import type { ModelFolder } from "@xinci/core";
import type { RunOptions, TrainedModel } from "@xinci/core/train";
import { XinciError } from "@xinci/io";
import type { Encoder, Lexicon, TrainingSet } from "@xinci/lexicon";
import type { z } from "zod";
import type { Corpus } from "./corpus.ts";

/** Binds a loaded model to a table. It throws if the model is specific to another table. */
export type BindEncoder = (lexicon: Lexicon) => Encoder;

/** For a model that requires a pretrained encoder. Other methods ignore them. */
export interface LoadMethodOptions {
  /** A directory or hub id to load instead of the encoder that the model names. */
  backbone?: string;
  /** Reports the encoder's download. */
  onProgress?(task: string, doneCount: number, totalCount: number): void;
}

export interface TrainingJob<Options = Record<string, unknown>> {
  set: TrainingSet;
  run: RunOptions;
  /** The method's own options, validated and with defaults applied. */
  options: Options;
  /** Opens the corpus from its start. Absent if there is no corpus. */
  openCorpus?(): Corpus;
  /** Pairs the same dictionary with another table, without the words that `set` excludes from training. */
  readTrainingSet?(tablePath: string): Promise<TrainingSet>;
  /** Reports progress outside the training loop, whose events go to `run.onEvent`. */
  onProgress?(task: string, doneCount: number, totalCount: number): void;
  onMessage?(message: string): void;
  onWarning?(message: string): void;
}

export interface MethodDefinition<Schema extends z.ZodObject = z.ZodObject> {
  /** The subcommand of `xinci-train`, and the `method` of a model's manifest. */
  name: string;
  /** Part of the key of cached benchmark results. Increment it when training or inference changes. */
  version: number;
  /** A noun phrase for help texts. */
  description: string;
  /** What training does with a corpus. Absent if it reads none. */
  corpusDescription?: string;
  /** False if `train` does not use TensorFlow, which then need not be installed. */
  requiresTensorFlow?: boolean;
  /** Each property with a description is also a flag of `xinci-train`. */
  options: Schema;
  load(model: ModelFolder, options?: LoadMethodOptions): Promise<BindEncoder>;
  /** Imports its training code dynamically, so that inference never loads it. */
  train(job: TrainingJob<z.output<Schema>>): Promise<TrainedModel>;
}

/** Infers the type of `job.options` from `definition.options`. */
export function defineMethod<Schema extends z.ZodObject>(
  definition: MethodDefinition<Schema>,
): MethodDefinition<Schema> {
  return definition;
}

/** Validates `options` against the method's schema and applies its defaults. Unknown keys are an error. */
export function parseMethodOptions(method: MethodDefinition, options: object = {}): Record<string, unknown> {
  const result = method.options.strict().safeParse(options);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  const option = path.join(".");
  throw new XinciError(
    "METHOD_OPTION_INVALID",
    `Invalid ${option ? `option "${option}"` : "options"} for method "${method.name}": ${message}`,
    { details: { method: method.name, option }, cause: result.error },
  );
}

/** Trains a method with unvalidated `options`. Pass the result to `saveModel`. */
export async function trainMethod(
  method: MethodDefinition,
  job: Omit<TrainingJob, "options"> & { options?: object },
): Promise<TrainedModel> {
  return method.train({ ...job, options: parseMethodOptions(method, job.options) });
}
