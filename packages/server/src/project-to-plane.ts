import { dot, scaleToNorm } from "@xinci/lexicon";
import { EigenvalueDecomposition, Matrix } from "ml-matrix";

/** Returns the first two principal components of the vectors after scaling each to unit norm. */
export function projectToPlane(vectors: readonly Float32Array[]): { x: number; y: number }[] {
  const unitVectors = vectors.map((vector) => scaleToNorm(vector));
  // Classical multidimensional scaling: the Gram matrix is smaller than the covariance matrix.
  const gramMatrix = new Matrix(unitVectors.map((left) => unitVectors.map((right) => dot(left, right))));
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(
    gramMatrix.center("row").center("column"),
    { assumeSymmetric: true },
  );
  const getCoordinate = (row: number, column: number): number =>
    column < 0 ? 0 : eigenvectorMatrix.get(row, column) * Math.sqrt(Math.max(realEigenvalues[column], 0));
  // The eigenvalues are in ascending order.
  const lastColumn = vectors.length - 1;
  return vectors.map((_, row) => ({
    x: getCoordinate(row, lastColumn),
    y: getCoordinate(row, lastColumn - 1),
  }));
}
