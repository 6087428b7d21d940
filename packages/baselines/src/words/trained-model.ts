import { NORMALIZER_FILE, type Network, type TableFrame, type Weights } from "@xinci/core";
import { DEFAULT_SEED, type RunOptions, type TrainedModel } from "@xinci/core/train";
import type { Lexicon, Target, TrainingSet } from "@xinci/lexicon";
import { sampleUsages, type Corpus } from "@xinci/method";
import { NETWORK, TOKENS_FILE } from "./load-model.ts";

export interface ContextOptions {
  /** Its sentences are used as contexts in addition to the definitions. */
  corpus?: Corpus;
}

/** The dictionary's words, followed by the table's words with usages sampled from the corpus. */
export async function collectTargets(
  { lexicon, targets }: TrainingSet,
  run: RunOptions,
  { corpus }: ContextOptions,
): Promise<Target[]> {
  return corpus ? [...targets, ...(await sampleUsages(corpus, lexicon, run.seed ?? DEFAULT_SEED))] : targets;
}

interface TrainingResult {
  lexicon: Lexicon;
  normalizer: TableFrame;
  rows: Iterable<number>;
  network: Network;
  weights: Weights;
  tokens?: unknown;
}

export function createTrainedModel(
  method: string,
  { lexicon, normalizer, rows, network, weights, tokens }: TrainingResult,
): TrainedModel {
  return {
    method,
    settings: {},
    targets: [...new Set(rows)].map((row) => lexicon.table.words[row]),
    networks: { [NETWORK]: { network, weights } },
    json: { [NORMALIZER_FILE]: normalizer, ...(tokens ? { [TOKENS_FILE]: tokens } : {}) },
  };
}
