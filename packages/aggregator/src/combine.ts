import {
  mapInBatches,
  stackRows,
  unstackRows,
  type Arrays,
  type ModelFolder,
  type Predict,
} from "@xinci/core";
import { computeMeanVector } from "@xinci/lexicon";
import type { AggregatorInput } from "./network.ts";
import { NETWORK, type AggregatorSettings } from "./settings.ts";

/** Combines the vectors of each word's texts into one vector per word. */
export type Combine = (words: readonly (readonly Float32Array[])[]) => Promise<Float32Array[]>;

const BATCH_SIZE = 256;

/** Maps any number of vectors to K slots: fewer are repeated cyclically, and more are averaged per slot. */
export function fillSlots(vectors: readonly Float32Array[], slots: number): Float32Array[] {
  return Array.from({ length: slots }, (_, slot) =>
    vectors.length <= slots
      ? vectors[slot % vectors.length]
      : computeMeanVector(vectors.filter((_, index) => index % slots === slot)),
  );
}

export function collateAggregatorBatch(
  words: readonly (readonly Float32Array[])[],
  slots: number,
): Arrays<AggregatorInput> {
  const dimension = words[0][0].length;
  const { data } = stackRows(
    words.flatMap((vectors) => fillSlots(vectors, slots)),
    dimension,
  );
  return {
    texts: { shape: [words.length, slots, dimension], data },
    mean: stackRows(words.map(computeMeanVector), dimension),
  };
}

/** The mean of each word's vectors (l-CTE in the paper). */
export const combineLinearly: Combine = async (words) => words.map(computeMeanVector);

/** A single text's vector passes through unchanged, as in the paper's Table V. */
export function createNetworkCombiner(
  predict: Predict<AggregatorInput>,
  { slots }: AggregatorSettings,
): Combine {
  return async (words) => {
    const multiTextWords = words.filter((vectors) => vectors.length > 1);
    const combined = await mapInBatches(
      multiTextWords,
      { batchSize: BATCH_SIZE, getSequenceLength: () => slots },
      async (batch) => unstackRows(await predict(collateAggregatorBatch(batch, slots))),
    );
    let nextIndex = 0;
    return words.map((vectors) => (vectors.length > 1 ? combined[nextIndex++] : vectors[0]));
  };
}

export async function loadAggregator(model: ModelFolder, settings: AggregatorSettings): Promise<Combine> {
  return settings.kind === "linear"
    ? combineLinearly
    : createNetworkCombiner(await model.network(NETWORK), settings);
}
