/** Accumulates in doubles, where no product of float32 values overflows or underflows. */
export function dot(left: Float32Array, right: Float32Array): number {
  // Separate sums let the additions overlap.
  let sum0 = 0;
  let sum1 = 0;
  let sum2 = 0;
  let sum3 = 0;
  let i = 0;
  for (; i + 3 < left.length; i += 4) {
    sum0 += left[i] * right[i];
    sum1 += left[i + 1] * right[i + 1];
    sum2 += left[i + 2] * right[i + 2];
    sum3 += left[i + 3] * right[i + 3];
  }
  for (; i < left.length; i++) sum0 += left[i] * right[i];
  return sum0 + sum1 + (sum2 + sum3);
}

export function norm(vector: Float32Array): number {
  return Math.sqrt(dot(vector, vector));
}

/** 1 / norm, or 0 for a zero vector, whose cosine to anything is then 0. */
export function invertNorm(vectorNorm: number): number {
  return vectorNorm === 0 ? 0 : 1 / vectorNorm;
}

/** From two vectors' dot product and the product of their norms. Never -0, and never beyond ±1. */
export function computeCosine(product: number, normProduct: number): number {
  return Math.max(-1, Math.min(1, product * invertNorm(normProduct) + 0));
}
