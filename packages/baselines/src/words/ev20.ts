import {
  applyEmbedding,
  mapInBatches,
  stackRows,
  padSequences,
  unstackRows,
  type Arrays,
  type Network,
  type Predict,
  type TableFrame,
} from "@xinci/core";
import { splitSubwords, scaleToNorm, type Encoder, type Vocabulary } from "@xinci/lexicon";
import type { GlossaryEntry } from "@xinci/text";
import { computeContextMean, getContextWords } from "./context.ts";
import { UNKNOWN_ID } from "./token-vocabulary.ts";

const FEATURE_KINDS = ["clues", "subwords"] as const;
const MAX_CLUES_PER_WORD = 64;

export type ByFeatureKind<Value> = Record<(typeof FEATURE_KINDS)[number], Value>;
export type EstimatorInput = "context" | keyof ByFeatureKind<unknown> | `${keyof ByFeatureKind<unknown>}Mask`;

/** A word's context words, and its character bigrams with boundary markers. */
export function extractFeatures(entry: GlossaryEntry, vocabulary: Vocabulary): ByFeatureKind<string[]> {
  const characters = ["<", ...splitSubwords(entry.word), ">"];
  return {
    clues: getContextWords(entry, vocabulary)
      .slice(0, MAX_CLUES_PER_WORD)
      .map(({ key }) => key),
    subwords: characters.slice(1).map((character, index) => characters[index] + character),
  };
}

export interface EncodedEntry extends ByFeatureKind<number[]> {
  /** The mean of the table's vectors of the clues. A clue's learned embedding is an offset to its table vector. */
  context?: Float32Array;
}

export function encodeEntry(
  entry: GlossaryEntry,
  vocabulary: Vocabulary,
  ids: ByFeatureKind<ReadonlyMap<string, number>>,
  normalizer: TableFrame,
): EncodedEntry {
  const features = extractFeatures(entry, vocabulary);
  const lookUpIds = (kind: keyof typeof features) =>
    features[kind].flatMap((token) => ids[kind].get(token) ?? []);
  return {
    clues: lookUpIds("clues"),
    subwords: lookUpIds("subwords"),
    context: computeContextMean(entry, vocabulary, normalizer),
  };
}

export function collateEstimatorBatch(
  batch: readonly EncodedEntry[],
  dimension: number,
): Arrays<EstimatorInput> {
  const [clues, subwords] = FEATURE_KINDS.map((kind) =>
    padSequences(batch.map((word) => (word[kind].length > 0 ? word[kind] : [UNKNOWN_ID]))),
  );
  return {
    context: stackRows(
      batch.map(({ context }) => context ?? []),
      dimension,
    ),
    clues: clues.ids,
    cluesMask: clues.mask,
    subwords: subwords.ids,
    subwordsMask: subwords.mask,
  };
}

/** Patel and Domeniconi's estimator vectors: the mean of the context clues and that of the subwords, [words, 2, dimension]. */
export function createEstimatorNetwork(
  vocabularySizes: ByFeatureKind<number>,
  dimension: number,
): Network<EstimatorInput> {
  return {
    inputs: {
      context: { type: "float", shape: ["words", dimension] },
      clues: { type: "int", shape: ["words", "clues"] },
      cluesMask: { type: "float", shape: ["words", "clues", 1] },
      subwords: { type: "int", shape: ["words", "subwords"] },
      subwordsMask: { type: "float", shape: ["words", "subwords", 1] },
    },
    forward(ops, inputs) {
      const [clues, subwords] = FEATURE_KINDS.map((kind) => {
        const vectors = applyEmbedding(ops, kind, inputs[kind], {
          count: vocabularySizes[kind] + 1,
          width: dimension,
          deviation: 0,
        });
        const mask = inputs[`${kind}Mask`];
        return ops.matMul(ops.reshape(ops.div(mask, ops.sum(mask, 1)), [0, 1, -1]), vectors);
      });
      return ops.concat([ops.add(clues, ops.reshape(inputs.context, [0, 1, dimension])), subwords], 1);
    },
  };
}

/** Negative sampling determines only a direction. Its norm is set to this fraction of a typical centred norm. */
const OFFSET_NORM_FRACTION = 0.4;

export function createEstimatorEncoder(
  predict: Predict<EstimatorInput>,
  ids: ByFeatureKind<ReadonlyMap<string, number>>,
  normalizer: TableFrame,
): Encoder {
  const { dimension } = normalizer;
  return (entries, vocabulary) =>
    mapInBatches(
      entries.map((entry) => encodeEntry(entry, vocabulary, ids, normalizer)),
      { batchSize: 256, getSequenceLength: ({ clues }) => clues.length },
      async (batch) =>
        unstackRows(await predict(collateEstimatorBatch(batch, dimension))).map((estimates, index) => {
          if (!batch[index].context && batch[index].subwords.length === 0) return undefined;
          const sum = estimates
            .subarray(0, dimension)
            .map((value, axis) => value + estimates[dimension + axis]);
          return {
            vector: normalizer.inverseTransform(
              scaleToNorm(sum, OFFSET_NORM_FRACTION * normalizer.typicalNorm),
            ),
          };
        }),
    );
}
