import { computeMeanVector } from "@xinci/lexicon";
import { segment } from "@xinci/text";
import type { VectorTable } from "@xinci/vectors";
import type { SentenceEncoder } from "../method.ts";
import { createVectorLookup } from "../table-lookups.ts";

/** The baseline encoder: the mean vector of a sentence's known words, or zero if it has none. */
export function meanOfWords(table: VectorTable): SentenceEncoder {
  const findVector = createVectorLookup(table);
  return {
    encode: async (sentences) =>
      sentences.map((sentence) => {
        const vectors = segment(sentence)
          .map(findVector)
          .filter((vector) => vector !== undefined);
        return vectors.length > 0 ? computeMeanVector(vectors) : new Float32Array(table.dimension);
      }),
  };
}
