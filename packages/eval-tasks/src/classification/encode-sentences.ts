import type { Splits } from "@xinci/datasets";
import { XinciError } from "@xinci/io";
import { computeMeanVector } from "@xinci/lexicon";
import type { SentenceEncoder } from "../method.ts";

export interface SentenceVectors {
  dimension: number;
  getVector(sentence: string): Float32Array;
}

/**
 * Encodes each distinct sentence once. Each dimension is standardised by the training split, so that one
 * learning rate suits encoders of any scale.
 */
export async function encodeSentences(
  encoder: SentenceEncoder,
  { train, dev, test }: Splits<string>,
): Promise<SentenceVectors> {
  const sentences = [...new Set([...train, ...dev, ...test])];
  const vectors = await encoder.encode(sentences);
  if (vectors.length !== sentences.length) {
    throw new XinciError(
      "INVALID_METHOD_OUTPUT",
      `The encoder returned ${vectors.length} vectors for ${sentences.length} sentences. Return one per sentence.`,
    );
  }
  const dimension = vectors[0].length;
  const invalidIndex = vectors.findIndex(
    (vector) => vector.length !== dimension || !vector.every(Number.isFinite),
  );
  if (invalidIndex >= 0) {
    throw new XinciError(
      "INVALID_METHOD_OUTPUT",
      `The encoder's vector for ${JSON.stringify(sentences[invalidIndex])} must have ${dimension} finite values.`,
      { details: { sentence: sentences[invalidIndex] } },
    );
  }

  const trainingVectors = vectors.slice(0, new Set(train).size);
  const mean = computeMeanVector(trainingVectors);
  const squaredSums = new Float64Array(dimension);
  for (const vector of trainingVectors)
    for (let index = 0; index < dimension; index++) squaredSums[index] += (vector[index] - mean[index]) ** 2;
  // The floor keeps a constant dimension's rounding errors from being amplified.
  const deviations = squaredSums.map(
    (sum, index) => Math.max(Math.sqrt(sum / trainingVectors.length), Math.abs(mean[index]) / 100) || 1,
  );
  const standardised = new Map(
    sentences.map((sentence, row) => [
      sentence,
      vectors[row].map((value, index) => (value - mean[index]) / deviations[index]),
    ]),
  );
  return { dimension, getVector: (sentence) => standardised.get(sentence)! };
}
