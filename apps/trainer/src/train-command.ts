import { statSync } from "node:fs";
import { readdir, rm, rmdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { createHash } from "node:crypto";
import {
  checkModelPath,
  getDeviceName,
  relaunchForTensorFlow,
  saveModel,
  type Precision,
} from "@xinci/core/train";
import type { TrainingSet } from "@xinci/lexicon";
import { parseMethodOptions, type MethodDefinition } from "@xinci/method";
import { encodingOption, limitOption, report, warn, wholeNumber } from "@xinci/terminal";
import { readCorpus } from "@xinci/text";
import { Command, Option } from "commander";
import { createMethodFlags } from "./method-flags.ts";
import { createProgressReporter, createTrainingReporter } from "./progress.ts";
import { readInputs, type InputOptions } from "./read-inputs.ts";

interface TrainOptions extends InputOptions {
  corpus?: string[];
  output: string;
  epochs?: number;
  maxSteps?: number;
  patience?: number;
  seed?: number;
  precision?: Precision;
}

/** Includes a hash of the options and inputs, so that only an identical run resumes from these checkpoints. */
function getCheckpointDirectory(
  method: MethodDefinition,
  set: TrainingSet,
  { output, ...options }: TrainOptions,
): string {
  const { corpus = [], vectors: _table, dictionary: _dictionary, exclude: _exclude, ...settings } = options;
  const corpusSizes = corpus.map((path) => statSync(path).size);
  const runId = createHash("sha256")
    .update(JSON.stringify([Object.entries(settings).sort(), corpusSizes, set.targets]))
    .update(set.lexicon.mean)
    .digest("hex")
    .slice(0, 12);
  return join(`${resolve(output)}.checkpoints`, `${method.name}-${runId}`);
}

/** Also removes the parent directory, unless it holds the checkpoints of another run. */
async function removeCheckpoints(directory: string): Promise<void> {
  await rm(directory, { recursive: true, force: true });
  const otherRuns = await readdir(dirname(directory)).catch(() => undefined);
  if (otherRuns?.length === 0) await rmdir(dirname(directory));
}

async function trainModel(
  method: MethodDefinition,
  options: TrainOptions,
  flagValues: object,
): Promise<void> {
  const methodOptions = parseMethodOptions(method, flagValues);
  const { requiresTensorFlow = true } = method;
  if (requiresTensorFlow) await relaunchForTensorFlow();
  await checkModelPath(options.output);
  const device = requiresTensorFlow ? getDeviceName() : "CPU";
  const { set, readTrainingSet } = await readInputs(options);
  report(
    `Training on ${set.targets.length} words, with ${set.validation.length} more for validation, on the ${device}`,
  );

  const { epochs, maxSteps, patience, seed, precision, corpus, encoding } = options;
  if (corpus && !method.corpusDescription)
    warn(`${method.name} does not train on a corpus, so --corpus has no effect`);
  const checkpoints = getCheckpointDirectory(method, set, options);
  const model = await method.train({
    set,
    readTrainingSet,
    run: { epochs, maxSteps, patience, seed, precision, checkpoints, onEvent: createTrainingReporter() },
    options: methodOptions,
    openCorpus: corpus && (() => readCorpus(corpus, { encoding })),
    onProgress: createProgressReporter(),
    onMessage: report,
    onWarning: warn,
  });
  await saveModel(options.output, model);
  await removeCheckpoints(checkpoints);
  report(`Saved ${options.output}`);
}

export function createTrainCommand(method: MethodDefinition): Command {
  const command = new Command(method.name)
    .description(`train ${method.description}`)
    .requiredOption("--vectors <table>", "the table whose vectors are the targets")
    .requiredOption("--dictionary <file...>", "glossaries that define words of the table")
    .addOption(new Option("--corpus <file...>", method.corpusDescription).hideHelp(!method.corpusDescription))
    .option("--exclude <glossary...>", "words to exclude from training, such as those you will evaluate on")
    .requiredOption(
      "-o, --output <dir>",
      "the model directory to write; the same command resumes a run that was stopped",
    )
    .option("--epochs <n>", "passes over the data in each stage", wholeNumber())
    .option("--max-steps <n>", "limit each stage to n steps", wholeNumber())
    .option(
      "--patience <n>",
      "stop a stage after n epochs without a better validation score (default: 4)",
      wholeNumber(),
    )
    .option("--seed <n>", "the same seed gives the same model (default: 1)", wholeNumber(0))
    .addOption(
      new Option(
        "--precision <type>",
        "the precision of large matrix products (default: bfloat16 where the processor has it)",
      ).choices(["float32", "bfloat16"]),
    )
    .addOption(encodingOption("the glossaries and the corpus"))
    .addOption(encodingOption("the table", "--table-encoding"))
    .addOption(limitOption());
  const methodFlags = createMethodFlags(method);
  for (const flag of methodFlags) command.addOption(flag);
  return command.action((options: TrainOptions) => {
    const keys = methodFlags.map((flag) => flag.attributeName());
    return trainModel(
      method,
      options,
      Object.fromEntries(keys.map((key) => [key, command.getOptionValue(key)])),
    );
  });
}
