import { Random } from "@xinci/core";
import { XinciError } from "@xinci/io";
import { computeCosine } from "./cosine.ts";

export interface TsneOptions {
  /** Defaults to 30, or to a third of the other points if that is less. */
  perplexity?: number;
  iterations?: number;
  seed?: number;
}

/** The time and memory of exact t-SNE are quadratic in the number of points. */
export const MAX_TSNE_POINTS = 5000;
const MIN_TSNE_POINTS = 4;
const BISECTION_STEPS = 100;
const ENTROPY_TOLERANCE = 1e-5;
// The optimiser's constants are scikit-learn's.
const INITIAL_DEVIATION = 1e-4;
const EARLY_EXAGGERATION = 12;
const MIN_LEARNING_RATE = 50;
const MIN_GAIN = 0.01;

/** Projects vectors to the plane by exact t-SNE (van der Maaten and Hinton, 2008) on cosine distances. */
export async function projectTsne(
  vectors: readonly Float32Array[],
  { perplexity = Math.min(30, (vectors.length - 1) / 3), iterations = 1000, seed = 1 }: TsneOptions = {},
): Promise<{ x: number; y: number }[]> {
  const pointCount = vectors.length;
  if (pointCount < MIN_TSNE_POINTS || pointCount > MAX_TSNE_POINTS) {
    throw new XinciError(
      "TSNE_POINT_COUNT",
      `t-SNE takes from ${MIN_TSNE_POINTS} to ${MAX_TSNE_POINTS} vectors, not ${pointCount}.`,
      { details: { pointCount, limit: MAX_TSNE_POINTS } },
    );
  }
  const affinities = computeAffinities(vectors, perplexity);
  const random = new Random(seed, "tsne");
  const coordinates = Float64Array.from(
    { length: 2 * pointCount },
    () => INITIAL_DEVIATION * random.nextNormal(),
  );
  const velocity = new Float64Array(coordinates.length);
  const gains = new Float64Array(coordinates.length).fill(1);
  const learningRate = Math.max(MIN_LEARNING_RATE, pointCount / EARLY_EXAGGERATION / 4);
  for (let iteration = 0; iteration < iterations; iteration++) {
    const [exaggeration, momentum] = iteration < iterations / 4 ? [EARLY_EXAGGERATION, 0.5] : [1, 0.8];
    computeGradient(affinities, coordinates, exaggeration).forEach((slope, index) => {
      gains[index] = Math.max(
        MIN_GAIN,
        slope * velocity[index] < 0 ? gains[index] + 0.2 : gains[index] * 0.8,
      );
      velocity[index] = momentum * velocity[index] - learningRate * gains[index] * slope;
      coordinates[index] += velocity[index];
    });
  }
  return vectors.map((_, point) => ({ x: coordinates[2 * point], y: coordinates[2 * point + 1] }));
}

/** The joint probabilities p_ij, as the rows of a lower triangular matrix without its diagonal. */
export function computeAffinities(vectors: readonly Float32Array[], perplexity: number): Float64Array[] {
  const affinities = vectors.map((_, row) => new Float64Array(row));
  vectors.forEach((vector, row) => {
    const distances = vectors.toSpliced(row, 1).map((other) => 1 - computeCosine(vector, other));
    computeConditionalProbabilities(distances, perplexity).forEach((probability, index) => {
      const [larger, smaller] = index < row ? [row, index] : [index + 1, row];
      affinities[larger][smaller] += probability / (2 * vectors.length);
    });
  });
  return affinities;
}

/** Equation 1, with the Gaussian's precision found by bisection so that the distribution has `perplexity`. */
function computeConditionalProbabilities(distances: readonly number[], perplexity: number): number[] {
  const minDistance = Math.min(...distances);
  let [lowerBound, precision, upperBound] = [0, 1, Infinity];
  for (let step = 0; ; step++) {
    const weights = distances.map((distance) => Math.exp(-precision * (distance - minDistance)));
    const weightSum = weights.reduce((sum, weight) => sum + weight);
    const probabilities = weights.map((weight) => weight / weightSum);
    const entropy = probabilities.reduce((sum, p) => (p > 0 ? sum - p * Math.log(p) : sum), 0);
    const excess = entropy - Math.log(perplexity);
    if (Math.abs(excess) < ENTROPY_TOLERANCE || step === BISECTION_STEPS) return probabilities;
    if (excess > 0) lowerBound = precision;
    else upperBound = precision;
    precision = Math.min(2 * precision, (lowerBound + upperBound) / 2);
  }
}

/** Equation 5: the gradient of the Kullback-Leibler divergence with respect to the interleaved x and y. */
export function computeGradient(
  affinities: readonly Float64Array[],
  coordinates: Float64Array,
  exaggeration: number,
): Float64Array {
  const attraction = new Float64Array(coordinates.length);
  const repulsion = new Float64Array(coordinates.length);
  let kernelSum = 0;
  for (let i = 0; i < affinities.length; i++) {
    for (let j = 0; j < i; j++) {
      const dx = coordinates[2 * i] - coordinates[2 * j];
      const dy = coordinates[2 * i + 1] - coordinates[2 * j + 1];
      const kernel = 1 / (1 + dx * dx + dy * dy);
      kernelSum += 2 * kernel;
      addOppositeForces(attraction, i, j, affinities[i][j] * kernel * dx, affinities[i][j] * kernel * dy);
      addOppositeForces(repulsion, i, j, kernel * kernel * dx, kernel * kernel * dy);
    }
  }
  return attraction.map((force, index) => 4 * (exaggeration * force - repulsion[index] / kernelSum));
}

function addOppositeForces(forces: Float64Array, i: number, j: number, x: number, y: number): void {
  forces[2 * i] += x;
  forces[2 * i + 1] += y;
  forces[2 * j] -= x;
  forces[2 * j + 1] -= y;
}
