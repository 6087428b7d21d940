import { norm, scaleToNorm } from "@xinci/lexicon";
import { computeWeightedSum, crossProducts } from "@xinci/vectors";

/** A unit vector whose projection leaves a smaller residual is treated as linearly dependent. */
const MIN_RESIDUAL_NORM = 1e-3;

export function transposeRows(rows: readonly Float32Array[]): Float32Array[] {
  const columns = Array.from(rows[0], () => new Float32Array(rows.length));
  rows.forEach((row, rowIndex) => {
    for (let column = 0; column < row.length; column++) columns[column][rowIndex] = row[column];
  });
  return columns;
}

/** Subtracts from `vector` a fraction of its component along each axis of the orthonormal `basis`; by default, all. */
export function subtractProjections(
  vector: Float32Array,
  basis: readonly Float32Array[],
  getFraction: (axisIndex: number) => number = () => 1,
): Float32Array {
  const [projections] = crossProducts([vector], basis);
  return computeWeightedSum(
    { count: basis.length + 1, dimension: vector.length },
    (index) => basis[index] ?? vector,
    (index) => (index < basis.length ? -projections[index] * getFraction(index) : 1),
  );
}

/** Returns an orthonormal basis of the span of `vectors`, by the Gram-Schmidt process. */
export function orthonormalise(vectors: readonly Float32Array[]): Float32Array[] {
  const basis: Float32Array[] = [];
  for (const vector of vectors) {
    const residual = subtractProjections(scaleToNorm(vector), basis);
    if (norm(residual) > MIN_RESIDUAL_NORM) basis.push(scaleToNorm(residual));
  }
  return basis;
}
