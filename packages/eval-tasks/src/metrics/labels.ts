import { countOccurrences } from "@xinci/lexicon";
import { checkEqualLengths, computeMean } from "./statistics.ts";

export interface PrecisionRecallF {
  precision: number;
  recall: number;
  f1: number;
}

export function accuracy<Label>(truth: readonly Label[], predicted: readonly Label[]): number {
  checkEqualLengths(truth, predicted);
  return computeMean(truth.map((label, index) => Number(label === predicted[index])));
}

/** The mean recall of the classes that occur in `truth`. A constant prediction scores 1 / class count. */
export function balancedAccuracy<Label>(truth: readonly Label[], predicted: readonly Label[]): number {
  return computeMean([...new Set(truth)].map((label) => precisionRecallF(truth, predicted, label).recall));
}

/** For one class against the rest. A ratio of 0 / 0 is 0. */
export function precisionRecallF<Label>(
  truth: readonly Label[],
  predicted: readonly Label[],
  positive: Label,
): PrecisionRecallF {
  checkEqualLengths(truth, predicted);
  const countPositives = (labels: readonly Label[]) => labels.filter((label) => label === positive).length;
  const correct = countPositives(truth.filter((label, index) => label === predicted[index]));
  return scoreCounts({ correct, predicted: countPositives(predicted), actual: countPositives(truth) });
}

/** Precision, recall and F1 from the counts of true positives, predicted positives and actual positives. */
export function scoreCounts({
  correct,
  predicted,
  actual,
}: Record<"correct" | "predicted" | "actual", number>): PrecisionRecallF {
  return {
    precision: correct / predicted || 0,
    recall: correct / actual || 0,
    f1: (2 * correct) / (predicted + actual) || 0,
  };
}

/** The accuracy on `test` of always predicting the most frequent label of `train`. */
export function majorityAccuracy<Label>(train: readonly Label[], test: readonly Label[]): number {
  const [majorityLabel] = [...countOccurrences(train)].sort((a, b) => b[1] - a[1]).map(([label]) => label);
  return computeMean(test.map((label) => Number(label === majorityLabel)));
}
