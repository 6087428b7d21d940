import { norm } from "@xinci/vectors";

export { dot, norm } from "@xinci/vectors";

/** Adds `factor × vector` to `total`, and returns `total`. */
export function addScaled(total: Float32Array, vector: Float32Array, factor: number): Float32Array {
  for (let index = 0; index < total.length; index++) total[index] += vector[index] * factor;
  return total;
}

/** The mean of one or more vectors. */
export function computeMeanVector(vectors: readonly Float32Array[]): Float32Array {
  return vectors.reduce(
    (total, vector) => addScaled(total, vector, 1 / vectors.length),
    new Float32Array(vectors[0].length),
  );
}

/** Returns a copy of `vector` with the norm `targetNorm`. A zero vector stays zero. */
export function scaleToNorm(vector: Float32Array, targetNorm = 1): Float32Array {
  return addScaled(new Float32Array(vector.length), vector, targetNorm / (norm(vector) || 1));
}
