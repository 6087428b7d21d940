import { dot } from "@xinci/lexicon";
import type { NetworkPrediction } from "./predict-vectors.ts";

const MIN_CONFIDENCE = 0.01;
/** A wrong definition can have a high predicted overlap, which a small doubt about the match must outweigh. */
const MATCH_EXPONENT = 4;

export function clampConfidence(expectedOverlap: number): number {
  return Math.min(1, Math.max(MIN_CONFIDENCE, expectedOverlap));
}

/** Evaluates a linear regression on `pooledState`. The first of `coefficients` is the intercept. */
export function predictOverlap(coefficients: Float32Array, pooledState: Float32Array): number {
  return coefficients[0] + dot(pooledState, coefficients.subarray(1));
}

/**
 * The overlap@10 that is expected of a real definition, discounted by the probability that the definition is not one.
 * The regression predicts the overlap relative to the table's `predictability`.
 */
export function computeConfidence(
  coefficients: Float32Array,
  prediction: NetworkPrediction,
  predictability: number,
): number {
  const expectedOverlap = predictability * predictOverlap(coefficients, prediction.pooledState);
  return Math.min(
    1,
    Math.max(MIN_CONFIDENCE, expectedOverlap) * prediction.matchProbability ** MATCH_EXPONENT,
  );
}
