// Adapts a sentence encoder to a word method, by ridge regression from a definition's vector to the table's space.
import { stackRows, unstackRows } from "@xinci/core";
import { fitRidge } from "@xinci/core/train";
import type { SentenceEncoder, WordMethod } from "@xinci/eval-tasks";
import { addScaled, dot, computeMeanVector, scaleToNorm, type TrainingSet } from "@xinci/lexicon";
import { readJson, writeJson } from "../jobs/files.ts";

interface RidgeMap {
  targets: string[];
  /** The mean of the encoder's vectors. */
  centre: number[];
  /** One row for each dimension of the encoder. */
  weights: number[][];
  bias: number[];
  /** The norm of the predictions, which is that of the table's rare words. */
  length: number;
}

const MAP_FILE = "ridge.json";
/** The L2 penalty as a multiple of the inputs' total variance, so that it is independent of the encoder's scale. */
const RELATIVE_L2_PENALTY = 1;

export async function fitRidgeMethod(
  directory: string,
  encoder: SentenceEncoder,
  { lexicon, targets }: TrainingSet,
): Promise<void> {
  const vectors = await encoder.encode(targets.map(({ definitions }) => definitions[0]));
  const centre = computeMeanVector(vectors);
  const inputs = vectors.map((vector) => addScaled(vector.slice(), centre, -1));
  const variance = inputs.reduce((sum, input) => sum + dot(input, input), 0) / inputs.length;
  const targetVectors = targets.map(({ row }) => scaleToNorm(lexicon.table.row(row)));
  const weights = fitRidge(
    stackRows(inputs, centre.length),
    stackRows(targetVectors, lexicon.dimension),
    RELATIVE_L2_PENALTY * variance,
  );
  await writeJson(directory, MAP_FILE, {
    targets: targets.map(({ word }) => word),
    centre: [...centre],
    weights: unstackRows(weights).map((row) => [...row]),
    bias: [...computeMeanVector(targetVectors)],
    length: lexicon.getRareWordNorm(),
  } satisfies RidgeMap);
}

/** The method reads only a word's first definition, as in the SEMTS-BERT paper. */
export async function openRidgeMethod(directory: string, encoder: SentenceEncoder): Promise<WordMethod> {
  const { targets, centre, bias, length, ...map } = await readJson<RidgeMap>(directory, MAP_FILE);
  const weights = map.weights.map((row) => Float32Array.from(row));
  return {
    name: "a sentence encoder's ridge map",
    targets,
    async embed(entries) {
      const vectors = await encoder.encode(entries.map(({ word, definitions }) => definitions[0] ?? word));
      return vectors.map((vector) => {
        const prediction = Float32Array.from(bias);
        weights.forEach((row, index) => addScaled(prediction, row, vector[index] - centre[index]));
        return scaleToNorm(prediction, length);
      });
    },
  };
}
