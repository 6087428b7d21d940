import type { FloatArray } from "@xinci/core";
import { XinciError } from "@xinci/io";
import { scaleToNorm, type Lexicon } from "@xinci/lexicon";
import { crossProducts } from "@xinci/vectors";
import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { transposeRows } from "../linear-algebra.ts";

/** A linear map needs several observations for each of its inputs. */
const MIN_WORDS_PER_DIMENSION = 3;
/** The ridge penalty, relative to the mean eigenvalue of the Gram matrix. */
const RELATIVE_L2 = 0.02;

/** Words of the table that a model was trained on, and their centred vectors, with any norm. */
export interface Anchors {
  words: readonly string[];
  vectors: FloatArray;
}

/**
 * Returns a linear map from the space of `anchors` to the centred space of `lexicon`: a ridge regression on the
 * frequent words that both have.
 */
export function alignTables(
  { words, vectors }: Anchors,
  lexicon: Lexicon,
): (vector: Float32Array) => Float32Array {
  const [, dimension] = vectors.shape;
  const frequentRows = new Set(lexicon.common);
  const shared = words
    .map((word, index) => ({ index, row: lexicon.find(word) }))
    .filter(({ row }) => frequentRows.has(row));
  const minCount = MIN_WORDS_PER_DIMENSION * dimension;
  if (shared.length < minCount) {
    throw new XinciError(
      "TOO_FEW_SHARED_WORDS",
      `The table has ${shared.length} of the model's ${words.length} anchor words, and mapping the encoder into it ` +
        `needs at least ${minCount}. Use a table with more general Chinese words, or the default model.`,
      { details: { sharedCount: shared.length, limit: minCount } },
    );
  }
  const inputs = transposeRows(
    shared.map(({ index }) => scaleToNorm(vectors.data.subarray(index * dimension, (index + 1) * dimension))),
  );
  const outputs = transposeRows(shared.map(({ row }) => lexicon.getCentredVector(row)));
  const gram = new Matrix(crossProducts(inputs, inputs)).add(
    Matrix.eye(dimension, dimension, (RELATIVE_L2 * shared.length) / dimension),
  );
  const weights = new CholeskyDecomposition(gram).solve(new Matrix(crossProducts(inputs, outputs)));
  const columns = weights
    .transpose()
    .to2DArray()
    .map((column) => Float32Array.from(column));
  return (vector) => Float32Array.from(crossProducts([vector], columns)[0]);
}
