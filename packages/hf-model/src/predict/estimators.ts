import type { Bert, OnProgress, SpanEncoder } from "@xinci/bert";
import { createFloatArray, splitIntoChunks, stackRows, unstackRows } from "@xinci/core";
import { addScaled, scaleToNorm } from "@xinci/lexicon";
import type { Model } from "../model/open-model.ts";
import type { Anchors } from "./anchors.ts";
import { compileMatrixFunction, createCentringNormalizer, fitRidge } from "./linear-algebra.ts";
import { computeMeanRow } from "./subwords.ts";

/** The evidence about a word whose embedding is to be predicted. */
export interface Query {
  subwordIds: number[];
  /** The mean embedding of `subwordIds`, or the anchors' mean if there are none. */
  subwordMean: Float32Array;
  /** The word's definitions, joined. */
  definition: string;
  /** The embedder's vector for the word, in the space of the reference table. */
  referenceVector: Float32Array;
}

/** Predicts, for each query, the offset of its embedding from the anchors' mean. */
export type Estimator = (queries: readonly Query[]) => Promise<Float32Array[]>;

/** The softmax temperature of the nearest-neighbour estimators, on cosine similarities. */
const TEMPERATURE = 0.07;
/** The ridge penalty, for feature blocks of unit norm. */
const L2_PENALTY = 8;
/** The cost of the ridge solution is cubic in the feature count, so wider subword means are not used as features. */
const MAX_SUBWORD_FEATURES = 1024;
const MAX_ENCODED_TOKENS = 64;
const ANCHORS_PER_PROGRESS_REPORT = 1024;

export function createSubwordMeanEstimator({ mean }: Anchors): Estimator {
  return async (queries) => queries.map(({ subwordMean }) => addScaled(subwordMean.slice(), mean, -1));
}

/** Returns a function that averages the anchors' offsets, weighted by a softmax of each key's similarity to `anchorKeys`. */
async function createNeighbourRegression(
  { offsets }: Anchors,
  anchorKeys: readonly Float32Array[],
): Promise<(keys: readonly Float32Array[]) => Promise<Float32Array[]>> {
  const keySize = anchorKeys[0].length;
  const anchorKeyMatrix = stackRows(anchorKeys.map(createCentringNormalizer(anchorKeys)), keySize);
  const attend = await compileMatrixFunction(
    ["queries", "keys", "values"],
    (ops, { queries, keys, values }) =>
      ops.matMul(ops.softmax(ops.div(ops.rowProducts(queries, keys), TEMPERATURE)), values),
  );
  return async (keys) =>
    unstackRows(await attend({ queries: stackRows(keys, keySize), keys: anchorKeyMatrix, values: offsets }));
}

/** The anchors that are nearest in the reference table. This is FOCUS with a predicted auxiliary vector. */
export async function createReferenceNeighbourEstimator(anchors: Anchors): Promise<Estimator> {
  const anchorKeys = anchors.referenceVectors.map((vector) => scaleToNorm(vector));
  const normalize = createCentringNormalizer(anchorKeys);
  const regress = await createNeighbourRegression(anchors, anchorKeys);
  return (queries) => regress(queries.map(({ referenceVector }) => normalize(scaleToNorm(referenceVector))));
}

/** A ridge regression from a word's reference vector and subword mean. */
export async function createRidgeEstimator(model: Model, anchors: Anchors): Promise<Estimator> {
  const { referenceVectors, offsets } = anchors;
  const referenceSize = referenceVectors[0].length;
  const usesSubwords =
    model.dimension <= MAX_SUBWORD_FEATURES && anchors.subwordIds.some(({ length }) => length > 0);
  const featureCount = referenceSize + (usesSubwords ? model.dimension : 0);
  const normalizeReference = createCentringNormalizer(referenceVectors.map((vector) => scaleToNorm(vector)));
  const stackFeatures = (rows: readonly Pick<Query, "referenceVector" | "subwordMean">[]) => {
    const features = createFloatArray(rows.length, featureCount);
    unstackRows(features).forEach((row, index) => {
      const { referenceVector, subwordMean } = rows[index];
      row.set(normalizeReference(scaleToNorm(referenceVector)));
      if (usesSubwords) row.set(scaleToNorm(addScaled(subwordMean.slice(), anchors.mean, -1)), referenceSize);
    });
    return features;
  };

  const embeddingById = new Map<number, Promise<Float32Array>>();
  const readEmbedding = (id: number) => embeddingById.getOrInsertComputed(id, model.readEmbedding);
  const anchorRows = [];
  for (const [index, referenceVector] of referenceVectors.entries()) {
    const subwordMean = usesSubwords
      ? await computeMeanRow(anchors.subwordIds[index], readEmbedding)
      : undefined;
    anchorRows.push({ referenceVector, subwordMean: subwordMean ?? anchors.mean });
  }
  const weights = await fitRidge(stackFeatures(anchorRows), offsets, L2_PENALTY);
  const multiply = await compileMatrixFunction(["a", "b"], (ops, { a, b }) => ops.matMul(a, b));
  return async (queries) => unstackRows(await multiply({ a: stackFeatures(queries), b: weights }));
}

/**
 * The anchors that the model itself encodes most like "subwords definition". Queries are centred on the encodings of
 * `typicalQueries`, because sentences and single tokens occupy different regions of the hidden state space.
 */
export async function createEncodingNeighbourEstimator(
  anchors: Anchors,
  { tokenizer, config }: Bert,
  encodeSpans: SpanEncoder,
  typicalQueries: readonly Query[],
  onProgress?: OnProgress,
): Promise<Estimator> {
  const maxTextTokens = Math.min(MAX_ENCODED_TOKENS, config.maxPositions) - 2;
  const encode = async (texts: readonly (readonly number[])[]) => {
    const sequences = texts.map((text) => [tokenizer.cls, ...text.slice(0, maxTextTokens), tokenizer.sep]);
    return (await encodeSpans(sequences.map((ids) => ({ ids, spans: [[0, ids.length]] })))).flat();
  };
  const encodeQueries = (queries: readonly Query[]) =>
    encode(queries.map(({ subwordIds, definition }) => [...subwordIds, ...tokenizer.tokenize(definition)]));

  const anchorKeys: Float32Array[] = [];
  for (const ids of splitIntoChunks(anchors.ids, ANCHORS_PER_PROGRESS_REPORT)) {
    anchorKeys.push(...(await encode(ids.map((id) => [id]))));
    onProgress?.("encoding the model's tokens", anchorKeys.length, anchors.ids.length);
  }
  const regress = await createNeighbourRegression(anchors, anchorKeys);
  const normalize = createCentringNormalizer(await encodeQueries(typicalQueries));
  return async (queries) => regress((await encodeQueries(queries)).map(normalize));
}
