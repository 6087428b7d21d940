import { createFloatArray, type Arrays } from "@xinci/core";
import { dot, scaleToNorm } from "@xinci/lexicon";
import type { GlossaryEntry } from "@xinci/text";
import type { Match } from "@xinci/vectors";
import type { CandidateRetriever } from "../candidates/candidate-retriever.ts";
import {
  createOrthographicFeatureWriter,
  ORTHOGRAPHIC_FEATURE_COUNT,
} from "../features/orthographic-features.ts";
import { writeUnitRows } from "../features/unit-rows.ts";
import { COSINE_SCALES_PER_UNIT } from "../network.ts";
import type { NetworkPrediction } from "../predict-vectors.ts";

/** The ONNX input names. `drafts` is the initial prediction, and `pieces` the table's mean and then the neighbours. */
export type RefinerInput = "drafts" | "pieces" | "features" | "scales" | "spread" | "variance";

/** The length of the neighbour list that the refiner was trained to predict. */
export const TOP_K = 10;
const FEATURE_COUNT = 13 + ORTHOGRAPHIC_FEATURE_COUNT;

/** Builds the refiner's inputs for a batch of one word. */
export function computeRefinerInputs(
  entry: GlossaryEntry,
  { vector, pooledState }: NetworkPrediction,
  neighbours: readonly Match[],
  { lexicon, cosineScale, centredNorm }: CandidateRetriever,
): Arrays<RefinerInput> {
  const { dimension, mean, table, keys, ranks } = lexicon;
  // In an anisotropic table, all differences between cosines scale with this.
  const variance = centredNorm ** 2;
  const unitVector = scaleToNorm(vector);
  const inputs = {
    drafts: { shape: [1, 1, dimension], data: unitVector },
    pieces: createFloatArray(1, 1 + neighbours.length, dimension),
    features: createFloatArray(1, neighbours.length, FEATURE_COUNT),
    scales: createFloatArray(1, neighbours.length, 1),
    spread: { shape: [1], data: Float32Array.of(cosineScale) },
    variance: { shape: [1], data: Float32Array.of(variance) },
  };
  const rows = neighbours.map(({ index }) => index);
  inputs.pieces.data.set(mean);
  writeUnitRows(lexicon, rows, inputs.pieces.data.subarray(dimension));

  const writeOrthographicFeatures = createOrthographicFeatureWriter(entry);
  const text = entry.definitions.join(" ");
  const squaredMeanNorm = dot(mean, mean);
  const cosinesToMean = table.approximateCosines(mean, new Int32Array(rows));
  const meanSimilarity = dot(unitVector, mean);
  const cutoffSimilarity = neighbours[TOP_K - 1].similarity;
  const offsetNorm = pooledState[pooledState.length - 1];
  neighbours.forEach(({ index: row, similarity }, position) => {
    const meanProjection = cosinesToMean[position] * Math.sqrt(squaredMeanNorm) - squaredMeanNorm;
    const rowNorm = Math.sqrt(Math.max(1 - 2 * meanProjection - squaredMeanNorm, (centredNorm / 10) ** 2));
    const cosineUnit = rowNorm * centredNorm * cosineScale * COSINE_SCALES_PER_UNIT;
    const margin = (similarity - cutoffSimilarity) / (cosineScale * variance);
    const key = keys[row];
    inputs.scales.data[position] = 1 / rowNorm;
    inputs.features.data.set(
      [
        margin,
        Math.min(3 * margin, 1),
        Math.log1p(position) / 2,
        (similarity - meanSimilarity) / cosineUnit,
        meanProjection / cosineUnit,
        4 * (rowNorm / centredNorm - 1),
        Math.log(ranks[row]) / 4 - 2,
        Number(key.length > 1 && text.includes(key)),
        (cutoffSimilarity - squaredMeanNorm) / variance,
        (meanSimilarity - squaredMeanNorm) / variance,
        Math.log(8 * cosineScale),
        offsetNorm,
        Number(text === ""),
      ],
      position * FEATURE_COUNT,
    );
    writeOrthographicFeatures(
      key,
      inputs.features.data,
      (position + 1) * FEATURE_COUNT - ORTHOGRAPHIC_FEATURE_COUNT,
    );
  });
  return inputs;
}
