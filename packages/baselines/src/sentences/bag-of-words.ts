import { computeMeanVector, scaleToNorm } from "@xinci/lexicon";
import type { SentenceEncoder } from "@xinci/bert";
import { segment } from "@xinci/text";
import type { VectorTable } from "@xinci/vectors";
import { fastTextVector, sent2vecVector } from "../tables/compose-vectors.ts";

const POOLERS = {
  /** fastText's own sentence vector, which the paper calls cls: the mean of the words' unit vectors. */
  cls: (vectors) => computeMeanVector(vectors.map((vector) => scaleToNorm(vector))),
  max: (vectors) =>
    vectors.reduce((maxima, vector) => maxima.map((value, index) => Math.max(value, vector[index]))),
  mean: computeMeanVector,
} satisfies Record<string, (vectors: Float32Array[]) => Float32Array>;

/** A sentence with no known word gets zeros. */
function createBagOfWordsEncoder(
  { dimension }: VectorTable,
  compose: (words: string[]) => Float32Array | undefined,
): SentenceEncoder {
  return {
    encode: async (sentences) =>
      sentences.map(
        (sentence) => compose(segment(sentence).filter((word) => word.trim())) ?? new Float32Array(dimension),
      ),
  };
}

/** `features` is a fastText run's `features()`, or any table of words, which then has no vectors for out-of-vocabulary words. */
export function fastTextEncoder(features: VectorTable, pooling: keyof typeof POOLERS): SentenceEncoder {
  return createBagOfWordsEncoder(features, (words) => {
    const vectors = words.flatMap((word) => fastTextVector(features, word) ?? []);
    return vectors.length > 0 ? POOLERS[pooling](vectors) : undefined;
  });
}

/** `features` is a sent2vec run's `features()`. */
export function sent2vecEncoder(features: VectorTable): SentenceEncoder {
  return createBagOfWordsEncoder(features, (words) => sent2vecVector(features, words));
}
