import { createFloatArray, type FloatArray, type NdArray } from "../ops.ts";

/** The full int8 range: with 7 bits, the error of a deep BERT grows tenfold. */
const MAX_QUANTISED_WEIGHT = 127;

/** Quantises a matrix to int8, with one scale per column. */
export function quantiseColumns({ shape: [, columnCount], data }: FloatArray): {
  bytes: Int8Array;
  scales: FloatArray;
} {
  const maxMagnitudes = new Float32Array(columnCount);
  for (let start = 0; start < data.length; start += columnCount) {
    for (let column = 0; column < columnCount; column++) {
      maxMagnitudes[column] = Math.max(maxMagnitudes[column], Math.abs(data[start + column]));
    }
  }
  const scales = createFloatArray(columnCount);
  scales.data.set(maxMagnitudes.map((magnitude) => magnitude / MAX_QUANTISED_WEIGHT || 1));
  const bytes = new Int8Array(data.length);
  for (let start = 0; start < data.length; start += columnCount) {
    for (let column = 0; column < columnCount; column++) {
      bytes[start + column] = Math.floor(data[start + column] / scales.data[column] + 0.5);
    }
  }
  return { bytes, scales };
}

const OUTLIER_COUNT = 8;

/**
 * The channels of a layer norm's output that are most likely to be outliers (in BERT, up to 20 times the
 * others): those with an unusual scale or a large bias.
 */
export function findOutlierChannels(scale: NdArray, bias: NdArray): number[] {
  const medianScale = scale.data.toSorted()[scale.data.length >> 1];
  const computeOutlierScore = (channel: number) =>
    Math.abs(scale.data[channel] - medianScale) + Math.abs(bias.data[channel]);
  return [...scale.data.keys()]
    .sort((a, b) => computeOutlierScore(b) - computeOutlierScore(a))
    .slice(0, OUTLIER_COUNT);
}
