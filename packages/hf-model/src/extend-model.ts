import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { lockFile, writeDirectoryAtomically } from "@xinci/io";
import { cleanEntries, type GlossaryEntry } from "@xinci/text";
import { openModel, type Model } from "./model/open-model.ts";
import type { Calibration } from "./predict/calibrate.ts";
import { createTokens } from "./predict/create-tokens.ts";
import { predictEmbeddings, type PredictOptions } from "./predict/predict-embeddings.ts";
import { planTokens, type Term } from "./tokenizer/plan-tokens.ts";
import { checkOutputDirectory, checkOutputIsNotSource } from "./write/output-directory.ts";
import { createTensorPatches } from "./write/tensor-patches.ts";
import { writeModel } from "./write/write-model.ts";

export interface ExtendModelOptions extends PredictOptions {
  /** A model's directory or hub id. */
  source: string;
  outputDirectory: string;
  /** Write into a non-empty directory, replacing the model in it. */
  force?: boolean;
  onWarning?(message: string): void;
}

export interface ModelExtension {
  /** The words and aliases that became tokens, in the order of their ids. */
  added: string[];
  /** Those that were one token already, or that share a new token with another spelling. */
  kept: string[];
  /** Those that the tokenizer cannot encode as one token. */
  skipped: string[];
  /** The source's files that were not copied, because they hold the old vocabulary. */
  omittedFiles: string[];
  calibration: Calibration;
}

/** Improves the new embeddings in place, before they are written. */
export type RefineEmbeddings = (
  model: Model,
  terms: readonly Term[],
  embeddings: readonly Float32Array[],
) => Promise<void>;

const MAX_LISTED_ITEMS = 8;

function formatList(items: readonly string[]): string {
  const remainder = items.length > MAX_LISTED_ITEMS ? ` and ${items.length - MAX_LISTED_ITEMS} more` : "";
  return items.slice(0, MAX_LISTED_ITEMS).join(", ") + remainder;
}

/** Writes a copy of a model in which each of the glossary's words and aliases is one token. */
export function extendModel(
  glossary: readonly GlossaryEntry[],
  options: ExtendModelOptions,
): Promise<ModelExtension> {
  return extendAndRefineModel(glossary, options);
}

export async function extendAndRefineModel(
  glossary: readonly GlossaryEntry[],
  { source, outputDirectory, force = false, onWarning, ...options }: ExtendModelOptions,
  refineEmbeddings?: RefineEmbeddings,
): Promise<ModelExtension> {
  const entries = cleanEntries(glossary);
  if (existsSync(source)) checkOutputIsNotSource(outputDirectory, source);
  await checkOutputDirectory(outputDirectory, force);
  await using model = await openModel(source, options.onProgress);
  checkOutputIsNotSource(outputDirectory, model.files.directory);

  const { extension, terms, kept, skipped } = planTokens(model, entries);
  const { embeddings, calibration } = await predictEmbeddings(model, terms, options);
  const { tokens, termsWithoutEvidence } = await createTokens(model, terms, embeddings);
  await refineEmbeddings?.(
    model,
    terms,
    tokens.map(({ embedding }) => embedding),
  );
  const patches = await createTensorPatches(model, tokens);

  // The lock file is created beside the directory. If that parent does not exist yet, there is no output to protect.
  using _lock = existsSync(dirname(outputDirectory)) ? await lockFile(outputDirectory) : undefined;
  const obsoleteNames = await checkOutputDirectory(outputDirectory, force);
  let omittedFiles: string[] = [];
  await writeDirectoryAtomically(
    outputDirectory,
    async (directory) => {
      omittedFiles = await writeModel(directory, model, extension, patches, options.onProgress);
    },
    { isObsolete: (name) => obsoleteNames.has(name) },
  );

  if (terms.length > 0 && calibration.objective === "none") {
    onWarning?.(
      "the model has too few Chinese tokens to calibrate predictions from definitions, so each term has the mean of its subwords",
    );
  }
  const warnings = [
    [
      termsWithoutEvidence,
      "have the mean of the embedding matrix, because the model knows no token of them or of their definitions",
    ],
    [
      extension.termsNeedingSpaces,
      "are one token only between spaces or punctuation, so that they do not match inside other words",
    ],
    [
      omittedFiles,
      "were not copied, because they hold the old vocabulary; export them again from the new model",
    ],
  ] as const;
  for (const [items, explanation] of warnings) {
    if (items.length > 0) onWarning?.(`these ${explanation}: ${formatList(items)}`);
  }
  return { added: extension.terms, kept, skipped, omittedFiles, calibration };
}
