import { Random } from "@xinci/core";
import { XinciError } from "@xinci/io";
import { computeMeanVector } from "@xinci/lexicon";
import { VectorTable } from "@xinci/vectors";
import { ALGORITHM_CONFIGS, type Algorithm, type AlgorithmConfig } from "./algorithms.ts";
import { encodeCorpus } from "./corpus/encode-corpus.ts";
import { buildPairBatches } from "./corpus/pair-batches.ts";
import { readLines, type CorpusSource, type ReadingEvent } from "./corpus/read-lines.ts";
import type { Features } from "./features/features.ts";
import { resolveSettings, type TableSettings } from "./settings.ts";
import type { Step } from "./training/kernel.ts";
import { runThreads } from "./training/run-threads.ts";
import { SharedModel } from "./training/shared-model.ts";

export type TableEvent =
  | ReadingEvent
  | { kind: "vocabulary"; words: number; tokens: number; minCount: number }
  | { kind: "co-occurrences"; fraction: number }
  | { kind: "step"; step: number; steps: number };

export interface TrainTableOptions extends Partial<TableSettings> {
  onEvent?: (event: TableEvent) => void;
}

export interface TrainedTable {
  /** The words' vectors, the most frequent first. */
  table: VectorTable;
  /** The input vectors of words and features, for `fastTextVector` and `sent2vecVector`. Save them as .xv. */
  features(): VectorTable;
}

const MIN_RATE_FRACTION = 1e-4;

/** Each epoch takes the batches in a new order, so a corpus sorted by topic does not bias the last updates. */
function* generateSteps(
  batches: Int32Array[],
  steps: number,
  decays: boolean,
  { rate, seed }: TableSettings,
): Iterator<Step> {
  const random = new Random(seed, "steps");
  let epoch: Int32Array[] = [];
  for (let step = 0; step < steps; step++) {
    if (epoch.length === 0) epoch = random.shuffle(batches);
    const fraction = decays ? Math.max(1 - step / steps, MIN_RATE_FRACTION) : 1;
    yield { batch: epoch.pop()!, rate: rate * fraction, seed: random.nextInteger(2 ** 32) };
  }
}

function getWordVector(
  config: AlgorithmConfig,
  model: SharedModel,
  { listStarts, listItems }: Features,
  word: number,
): Float32Array {
  switch (config.vector) {
    case "input":
      return model.getRow("inputs", word);
    case "output":
      return model.getRow("outputs", word);
    case "input + output": {
      const output = model.getRow("outputs", word);
      return model.getRow("inputs", word).map((value, i) => value + output[i]);
    }
    case "mean of features": {
      const rows = listItems.subarray(listStarts[word], listStarts[word + 1]);
      return computeMeanVector(Array.from(rows, (row) => model.getRow("inputs", row)));
    }
  }
}

function buildTable(
  names: string[],
  { dimension, rate }: TableSettings,
  getVector: (index: number) => Float32Array,
): VectorTable {
  const values = new Float32Array(names.length * dimension);
  for (let index = 0; index < names.length; index++) values.set(getVector(index), index * dimension);
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i]))
      throw new XinciError(
        "TRAINING_DIVERGED",
        `Training diverged at a learning rate of ${rate}. Lower the rate.`,
        { details: { rate } },
      );
  }
  return VectorTable.from(names, values, dimension);
}

/** Learns a vector for each word of a corpus. */
export async function trainTable(
  algorithm: Algorithm,
  source: CorpusSource,
  { onEvent = () => {}, ...overrides }: TrainTableOptions = {},
): Promise<TrainedTable> {
  const settings = resolveSettings(algorithm, overrides);
  const config = ALGORITHM_CONFIGS[algorithm];
  const { architecture } = config;
  const corpus = await encodeCorpus(
    readLines(source, architecture === "sent2vec", onEvent),
    settings.minCount,
  );
  const { words, tokens, minCount } = corpus;
  onEvent({ kind: "vocabulary", words: words.length, tokens, minCount });

  const features = config.buildFeatures(corpus);
  const model = new SharedModel(architecture, corpus.counts, features, settings);
  const isGlove = architecture === "glove";
  const batches = isGlove
    ? await buildPairBatches(corpus, settings.window, new Random(settings.seed, "pairs"), (fraction) =>
        onEvent({ kind: "co-occurrences", fraction }),
      )
    : corpus.batches;

  const steps = Math.min(settings.epochs * batches.length, settings.maxSteps ?? Infinity);
  let step = 0;
  // GloVe uses AdaGrad instead of linear decay.
  await runThreads(
    model.threads.slice(0, batches.length),
    generateSteps(batches, steps, !isGlove, settings),
    () => onEvent({ kind: "step", step: ++step, steps }),
  );

  return {
    table: buildTable(words, settings, (word) => getWordVector(config, model, features, word)),
    features: () => buildTable([...words, ...features.names], settings, (row) => model.getRow("inputs", row)),
  };
}
