import { stackRows } from "@xinci/core";
import { fitRidge } from "@xinci/core/train";
import type { Target } from "@xinci/lexicon";
import { scoreEach } from "@xinci/vectors";
import { computeConfidence } from "../confidence.ts";
import { getPooledStateSize } from "../network.ts";
import { predictVectors, type NetworkPrediction, type Predictor } from "../predict-vectors.ts";
import { estimatePredictability } from "../table-predictability.ts";
import { createWhitener } from "../whitening.ts";
import type { TableDataset } from "./table-dataset.ts";

const WORDS_PER_TABLE = 1500;
const L2 = 100;
/** A large constant input, so that the L2 penalty barely shrinks the intercept. */
const INTERCEPT_INPUT = 100;
/** With fewer validation words, the estimate of the scale is too noisy. */
const MIN_VALIDATION_WORDS = 100;

type ScoredPrediction = NetworkPrediction & { overlap: number; predictability: number };

async function scorePredictions(
  network: Omit<Predictor, "retriever">,
  datasets: readonly TableDataset[],
  selectTargets: (dataset: TableDataset) => readonly Target[],
): Promise<ScoredPrediction[]> {
  const results: ScoredPrediction[] = [];
  for (const dataset of datasets) {
    const { lexicon, retriever, vocabulary } = dataset;
    const predictability = estimatePredictability(lexicon);
    const whiten = createWhitener(lexicon);
    const targets = selectTargets(dataset);
    const predictions = (
      await predictVectors({ ...network, retriever, whiten }, targets, vocabulary)
    ).flatMap((prediction, index) =>
      prediction ? [{ word: lexicon.table.words[targets[index].row], ...prediction }] : [],
    );
    const scores = scoreEach(lexicon.table, predictions);
    results.push(
      ...predictions.map((prediction, index) => ({
        ...prediction,
        predictability,
        overlap: scores[index].overlapAt10,
      })),
    );
  }
  return results;
}

/**
 * Returns the coefficients for `computeConfidence`: a ridge regression on training words, which are many, scaled so
 * that the mean confidence of the validation words equals their mean overlap@10.
 */
export async function calibrateConfidence(
  network: Omit<Predictor, "retriever">,
  datasets: readonly TableDataset[],
): Promise<number[]> {
  const inputSize = 1 + getPooledStateSize(datasets[0].retriever.settings);
  const training = await scorePredictions(network, datasets, (dataset) =>
    dataset.selectValidationTargets(dataset.targets).slice(0, WORDS_PER_TABLE),
  );
  if (training.length === 0) return Array.from({ length: inputSize }, () => 0);
  const inputs = training.map(({ pooledState }) => [INTERCEPT_INPUT, ...pooledState]);
  const overlaps = training.map(({ overlap, predictability }) => [overlap / predictability]);
  const { data: coefficients } = fitRidge(stackRows(inputs, inputSize), stackRows(overlaps, 1), L2);
  coefficients[0] *= INTERCEPT_INPUT;

  const validation = await scorePredictions(network, datasets, (dataset) => dataset.validation);
  const reference = validation.length >= MIN_VALIDATION_WORDS ? validation : training;
  const totalOverlap = reference.reduce((sum, { overlap }) => sum + overlap, 0);
  const totalConfidence = reference.reduce(
    (sum, prediction) => sum + computeConfidence(coefficients, prediction, prediction.predictability),
    0,
  );
  return Array.from(coefficients, (coefficient) => (coefficient * totalOverlap) / totalConfidence);
}
