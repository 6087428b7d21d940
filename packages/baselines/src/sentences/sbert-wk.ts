import { unstackRows, type FloatArray } from "@xinci/core";
import { addScaled, dot } from "@xinci/lexicon";

/** The number of neighbouring layers on each side with which a layer is compared. */
const WINDOW = 2;
/** The authors skip the lowest 4 of 12 layers. */
const SKIPPED_LAYER_FRACTION = 1 / 3;
export const MIN_LAYERS = 2;

const computeSum = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0);

function normaliseToSumOne(values: readonly number[]): number[] {
  const sum = computeSum(values);
  return values.map((value) => value / sum);
}

/** The squared distance of the last vector from the span of the others, by Gaussian elimination on their Gram matrix. */
function computeSquaredResidual(gramMatrix: readonly number[][], vectors: readonly number[]): number {
  const matrix = vectors.map((a) => vectors.map((b) => gramMatrix[a][b]));
  matrix.forEach((pivot, index) => {
    for (const row of matrix.slice(index + 1)) {
      const factor = row[index] / pivot[index];
      pivot.forEach((value, column) => (row[column] -= factor * value));
    }
  });
  return Math.max(matrix.at(-1)!.at(-1)!, 0);
}

/** A layer weighs more the less it aligns with its neighbours, and the more of it lies outside their span. */
function computeLayerWeights(gramMatrix: readonly number[][]): number[] {
  const layers = [...gramMatrix.keys()];
  const measures = layers.map((layer) => {
    // As in the authors' code, a layer with fewer than WINDOW layers below it uses none of them.
    const below = layer < WINDOW ? [] : layers.slice(layer - WINDOW, layer);
    const neighbours = [...below, ...layers.slice(layer + 1, layer + WINDOW + 1)];
    const [squaredNorm, squaredResidual] = [
      gramMatrix[layer][layer],
      computeSquaredResidual(gramMatrix, [...neighbours, layer]),
    ];
    const projectionSum = computeSum(
      neighbours.map((other) => gramMatrix[layer][other] / Math.sqrt(gramMatrix[other][other])),
    );
    const alignment = projectionSum / neighbours.length / Math.sqrt(squaredNorm - squaredResidual);
    return {
      inverseAlignment: 1 / (alignment * (neighbours.length + 1)),
      novelty: Math.sqrt(squaredResidual / squaredNorm),
    };
  });
  const novelties = normaliseToSumOne(measures.map(({ novelty }) => novelty));
  return normaliseToSumOne(measures.map(({ inverseAlignment }) => inverseAlignment)).map(
    (fraction, layer) => (fraction + novelties[layer]) / 2,
  );
}

/** The variance of the cosine between a token's states in successive layers. */
function computeTokenImportance(gramMatrix: readonly number[][]): number {
  const cosines = gramMatrix
    .slice(1)
    .map((row, index) => row[index] / Math.sqrt(row[index + 1] * gramMatrix[index][index]));
  const mean = computeSum(cosines) / cosines.length;
  return computeSum(cosines.map((cosine) => (cosine - mean) ** 2)) / cosines.length;
}

/** SBERT-WK (Wang and Kuo, 2020), from one sentence's states: [tokens, layers + 1, width]. The last token is [SEP]. */
export function poolByDissection(states: FloatArray): Float32Array {
  const [, stateCount, hiddenSize] = states.shape;
  const tokens = unstackRows(states)
    .slice(0, -1)
    .map((data) => {
      const layers = unstackRows({ shape: [stateCount, hiddenSize], data }).slice(
        Math.floor((stateCount - 1) * SKIPPED_LAYER_FRACTION),
      );
      return { layers, gramMatrix: layers.map((a) => layers.map((b) => dot(a, b))) };
    });
  const vector = new Float32Array(hiddenSize);
  normaliseToSumOne(tokens.map(({ gramMatrix }) => computeTokenImportance(gramMatrix))).forEach(
    (fraction, token) => {
      const { layers, gramMatrix } = tokens[token];
      computeLayerWeights(gramMatrix).forEach((weight, layer) =>
        addScaled(vector, layers[layer], fraction * weight),
      );
    },
  );
  return vector;
}
