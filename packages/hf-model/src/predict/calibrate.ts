import type { Bert, OnProgress, Span, SpanEncoder, SpanSequence } from "@xinci/bert";
import { createFloatArray } from "@xinci/core";
import { addScaled, dot } from "@xinci/lexicon";
import { computeCosineDistance, solveRegularized } from "./linear-algebra.ts";

/** How the blend of the estimators was chosen. The errors are mean cosine distances on the calibration words. */
export interface Calibration {
  objective: "held-out tokens" | "hidden states" | "none";
  sampleCount: number;
  error?: number;
  subwordMeanError?: number;
}

export interface CalibratedBlend {
  /** The weight of each estimator. The first estimator is the subword mean. */
  weights: number[];
  calibration: Calibration;
}

export interface CalibrationSample {
  subwordIds: number[];
  /** Each estimator's offset from the anchors' mean. */
  offsets: Float32Array[];
}

/** The ridge penalty on the weights, relative to the subword mean's sum of squares. It only resolves collinearity. */
const RELATIVE_L2_PENALTY = 1e-4;
const SEARCH_STEP = 0.25;
const MAX_STEPS_PER_WEIGHT = 4;
/** Neutral contexts, as the texts before and after a term. */
export const CONTEXT_TEMPLATES = [
  ["我们来谈谈", "的问题。"],
  ["", "是什么意思？"],
  ["这篇文章提到了", "。"],
  ["他对", "很了解。"],
] as const;

export function blendOffsets(
  mean: Float32Array,
  offsets: readonly Float32Array[],
  weights: readonly number[],
): Float32Array {
  return offsets.reduce((sum, offset, index) => addScaled(sum, offset, weights[index]), mean.slice());
}

const computeMean = (values: readonly number[]) =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

const getSubwordMeanWeights = ([{ offsets }]: readonly CalibrationSample[]) =>
  offsets.map((_, index) => Number(index === 0));

/** Fits the weights by least squares to the true embeddings of tokens that were held out from the estimators. */
export function calibrateOnTokens(
  mean: Float32Array,
  samples: readonly CalibrationSample[],
  embeddings: readonly Float32Array[],
  offsetScale = 1,
): CalibratedBlend {
  const size = samples[0].offsets.length;
  const [gram, moments] = [createFloatArray(size, size), createFloatArray(size, 1)];
  samples.forEach(({ offsets }, sampleIndex) => {
    const target = addScaled(embeddings[sampleIndex].slice(), mean, -1);
    offsets.forEach((offset, row) => {
      moments.data[row] += dot(offset, target);
      offsets.forEach((other, column) => (gram.data[row * size + column] += dot(offset, other)));
    });
  });
  const computeError = (weights: readonly number[]) =>
    computeMean(
      samples.map(({ offsets }, index) =>
        computeCosineDistance(blendOffsets(mean, offsets, weights), embeddings[index]),
      ),
    );

  const fittedWeights = [...solveRegularized(gram, moments, RELATIVE_L2_PENALTY * gram.data[0]).data].map(
    (weight) => weight * offsetScale,
  );
  const subwordMeanWeights = getSubwordMeanWeights(samples);
  const subwordMeanError = computeError(subwordMeanWeights);
  const weights = computeError(fittedWeights) < subwordMeanError ? fittedWeights : subwordMeanWeights;
  return {
    weights,
    calibration: {
      objective: "held-out tokens",
      sampleCount: samples.length,
      error: computeError(weights),
      subwordMeanError,
    },
  };
}

/**
 * For a vocabulary without multi-character words. Starting from the subword mean, a coordinate search makes the last
 * hidden states with the new token match those with its subwords, at the term and over the following tokens.
 */
export async function calibrateOnHiddenStates(
  mean: Float32Array,
  samples: readonly CalibrationSample[],
  { tokenizer }: Bert,
  encodeSpans: SpanEncoder,
  onProgress?: OnProgress,
): Promise<CalibratedBlend> {
  const createSequence = (
    sampleIndex: number,
    termIds: readonly number[],
    embedding?: Float32Array,
  ): SpanSequence => {
    const [before, after] = CONTEXT_TEMPLATES[sampleIndex % CONTEXT_TEMPLATES.length].map((text) =>
      tokenizer.tokenize(text),
    );
    const [termStart, termEnd] = [1 + before.length, 1 + before.length + termIds.length];
    const spans: Span[] = [
      [termStart, termEnd],
      [termEnd, termEnd + after.length],
    ];
    const ids = [tokenizer.cls, ...before, ...termIds, ...after, tokenizer.sep];
    return { ids, spans, embeddingOverrides: embedding && new Map([[termStart, embedding]]) };
  };
  const targetStates = (
    await encodeSpans(samples.map(({ subwordIds }, index) => createSequence(index, subwordIds)))
  ).flat();
  const computeError = async (weights: readonly number[]) => {
    const sequences = samples.map(({ offsets }, index) =>
      createSequence(index, [tokenizer.mask], blendOffsets(mean, offsets, weights)),
    );
    const states = (await encodeSpans(sequences)).flat();
    return computeMean(states.map((state, index) => computeCosineDistance(state, targetStates[index])));
  };

  let weights = getSubwordMeanWeights(samples);
  const subwordMeanError = await computeError(weights);
  let error = subwordMeanError;
  for (let index = 0; index < weights.length; index++) {
    for (let step = 0; step < MAX_STEPS_PER_WEIGHT; step++) {
      const candidate = weights.with(index, weights[index] + SEARCH_STEP);
      const candidateError = await computeError(candidate);
      if (!(candidateError < error)) break;
      [weights, error] = [candidate, candidateError];
    }
    onProgress?.("calibrating on hidden states", index + 1, weights.length);
  }
  return {
    weights,
    calibration: { objective: "hidden states", sampleCount: samples.length, error, subwordMeanError },
  };
}
