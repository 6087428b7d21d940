import { XinciError } from "@xinci/io";
import { computeMeanVector } from "@xinci/lexicon";
import { dot, type VectorTable } from "@xinci/vectors";
import { createVectorLookup } from "./table-lookups.ts";

/** The root mean square of a standardised vector's values, at which the networks train well. */
const TARGET_RMS = 0.4;

/** One shift and one factor for all vectors, so that the same learning rate suits any table. */
export interface StandardScale {
  mean: number[];
  factor: number;
}

/** The scale that centres the vectors of these distinct words of the training data. */
export function fitScale(table: VectorTable, words: readonly string[]): StandardScale {
  const vectors = words.map(createVectorLookup(table)).filter((vector) => vector !== undefined);
  if (vectors.length === 0) {
    throw new XinciError(
      "NO_KNOWN_WORDS",
      `The table has none of the ${words.length} words of the training data, such as ${JSON.stringify(words[0])}. ` +
        "Use a table of the same language, and segment the text as its corpus was segmented.",
    );
  }
  const mean = computeMeanVector(vectors);
  const variance =
    vectors.reduce((total, vector) => total + dot(vector, vector), 0) / vectors.length - dot(mean, mean);
  return { mean: [...mean], factor: variance > 0 ? TARGET_RMS * Math.sqrt(table.dimension / variance) : 1 };
}

export function standardiseVector(
  vector: Float32Array,
  { mean, factor }: StandardScale,
  target: Float32Array,
): void {
  for (let index = 0; index < vector.length; index++) target[index] = (vector[index] - mean[index]) * factor;
}
