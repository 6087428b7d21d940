import { dot, norm, sampleEvenly, scaleToNorm, type Lexicon } from "@xinci/lexicon";
import { crossProducts } from "@xinci/vectors";
import { orthonormalise, subtractProjections, transposeRows } from "./linear-algebra.ts";

const SAMPLE_SIZE = 2048;
const MAX_COMPONENTS = 32;
const DIMENSIONS_PER_COMPONENT = 8;
const ITERATION_COUNT = 2;

/** Scales each principal component of `offset` by its relative variance to the power −`exponent`, and keeps the norm. */
export type Whitener = (offset: Float32Array, exponent: number) => Float32Array;

/**
 * An average of word vectors overstates the table's principal components, which encode broad topics, so its nearest
 * words are hubs of the topic. Damping them brings specific words forward. The components are estimated by subspace
 * iteration on a sample of rows. A table with fewer rows than the sample is not whitened.
 */
export function createWhitener(lexicon: Lexicon): Whitener {
  const { common, dimension } = lexicon;
  if (common.length < SAMPLE_SIZE) return (offset) => offset;
  const rows = sampleEvenly(common, SAMPLE_SIZE).map((row) => lexicon.getCentredVector(row));
  const columns = transposeRows(rows);
  const multiplyRows = (vectors: Float32Array[], matrix: Float32Array[]) =>
    crossProducts(vectors, matrix).map((products) => new Float32Array(products));
  let basis = sampleEvenly(rows, Math.min(MAX_COMPONENTS, Math.floor(dimension / DIMENSIONS_PER_COMPONENT)));
  for (let iteration = 0; iteration < ITERATION_COUNT; iteration++)
    basis = orthonormalise(multiplyRows(multiplyRows(basis, rows), columns));

  const sumSquares = (vectors: Float32Array[]) =>
    vectors.reduce((sum, vector) => sum + dot(vector, vector), 0);
  const projections = multiplyRows(basis, rows);
  const residualVariance =
    Math.max(sumSquares(rows) - sumSquares(projections), 1e-6) / (dimension - basis.length);
  const relativeVariances = projections.map((values) => Math.max(1, dot(values, values) / residualVariance));
  return (offset, exponent) =>
    scaleToNorm(
      subtractProjections(offset, basis, (index) => 1 - relativeVariances[index] ** -exponent),
      norm(offset),
    );
}
