import { invertNorm, norm } from "./search/dot.ts";
import { DEFAULT_K, VectorTable, type Neighbour } from "./vector-table.ts";

export interface CrowdingOptions {
  /** The number of neighbours per term. Defaults to 10. */
  k?: number;
  /**
   * Each term's `k` nearest rows of the table, nearest first, without the rows that the terms replace. The caller
   * supplies them so that the table can be in memory (`nearestBatch`) or streamed (`nearestInStream`).
   */
  tableNeighbours: readonly (readonly Pick<Neighbour, "similarity">[])[];
  /** The indices into `vectors` that `tableNeighbours` describes, if only a sample was searched. Defaults to all. */
  queryIndices?: readonly number[];
}

export interface Crowding {
  /** The mean of `fractions`, or 0 if there are no terms. */
  mean: number;
  /** One value per queried term. */
  fractions: number[];
}

/**
 * The fraction of a term's `k` nearest neighbours that are other terms, once all of `vectors` are added to
 * the table. A table row wins a tie with a term.
 */
export function computeCrowding(
  vectors: readonly Float32Array[],
  { k = DEFAULT_K, tableNeighbours, queryIndices = [...vectors.keys()] }: CrowdingOptions,
): Crowding {
  if (tableNeighbours.length !== queryIndices.length) {
    throw new RangeError(
      `tableNeighbours has ${tableNeighbours.length} lists, but ${queryIndices.length} terms are queried.`,
    );
  }
  if (queryIndices.length === 0) return { mean: 0, fractions: [] };
  const { length: dimension } = vectors[0];
  const values = new Float32Array(vectors.length * dimension);
  vectors.forEach((vector, index) => values.set(vector, index * dimension));
  const termTable = VectorTable.from(Array.from(vectors.keys(), String), values, dimension);

  const fractions = termTable.nearestBatch(queryIndices.map(String), { k }).map((terms, query) => {
    const rows = tableNeighbours[query];
    // The term of rank r is among the k nearest if it is nearer than the table row of rank k - 1 - r.
    const termCount = terms.filter(
      ({ similarity }, rank) => similarity > (rows[k - 1 - rank]?.similarity ?? -Infinity),
    ).length;
    return termCount / Math.max(1, Math.min(k, terms.length + rows.length));
  });
  return { mean: fractions.reduce((sum, fraction) => sum + fraction) / fractions.length, fractions };
}

/** The mean cosine over all pairs of distinct vectors, in linear time. Returns 0 for fewer than two vectors. */
export function computeMeanPairwiseCosine(vectors: readonly Float32Array[]): number {
  if (vectors.length < 2) return 0;
  const unitSum = new Float64Array(vectors[0].length);
  let nonzeroCount = 0;
  for (const vector of vectors) {
    const scale = invertNorm(norm(vector));
    if (scale > 0) nonzeroCount++;
    for (let axis = 0; axis < unitSum.length; axis++) unitSum[axis] += vector[axis] * scale;
  }
  // |Σu|² is the sum of u·v over all ordered pairs, including each unit vector with itself.
  const squaredNorm = unitSum.reduce((sum, value) => sum + value * value, 0);
  return (squaredNorm - nonzeroCount) / (vectors.length * (vectors.length - 1));
}
