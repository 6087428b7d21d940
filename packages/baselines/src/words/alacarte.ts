import {
  dense,
  mapInBatches,
  stackRows,
  unstackRows,
  type Network,
  type Predict,
  type TableFrame,
} from "@xinci/core";
import type { Encoder } from "@xinci/lexicon";
import { computeContextMean } from "./context.ts";

export const LINEAR_MAP = "map";

/** A linear map from the mean of a word's context to the word. */
export function createAlacarteNetwork(dimension: number): Network<"contexts"> {
  return {
    inputs: { contexts: { type: "float", shape: ["words", dimension] } },
    forward: (ops, { contexts }) => dense(ops, LINEAR_MAP, contexts, { from: dimension, to: dimension }),
  };
}

export function createAlacarteEncoder(predict: Predict<"contexts">, normalizer: TableFrame): Encoder {
  return (entries, vocabulary) =>
    mapInBatches(entries, { batchSize: 512, getSequenceLength: () => 1 }, async (batch) => {
      const means = batch.map((entry) => computeContextMean(entry, vocabulary, normalizer));
      const mapped = unstackRows(
        await predict({
          contexts: stackRows(
            means.map((mean) => mean ?? []),
            normalizer.dimension,
          ),
        }),
      );
      return means.map((mean, index) => mean && { vector: normalizer.inverseTransform(mapped[index]) });
    });
}
