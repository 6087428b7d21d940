import { Learner, trainStage } from "@xinci/core/train";
import { accuracy, majorityAccuracy, precisionRecallF, type PrecisionRecallF } from "../metrics/labels.ts";
import { tokenizePairs } from "./pairs.ts";
import { createMatcherStage, parseMatcherOptions, type MatchingTask } from "./stage.ts";
import { fitTfIdfMatcher } from "./tf-idf.ts";

/** Precision, recall and F1 are those of the matching pairs. */
export interface MatchingResult extends PrecisionRecallF {
  accuracy: number;
  /** The accuracy of always predicting the training set's more frequent label. */
  majority: number;
  /** The predicted label of each test pair. */
  predictions: number[];
}

async function predictTestLabels(task: MatchingTask): Promise<number[]> {
  const { matcher, unit } = parseMatcherOptions(task);
  if (matcher === "tf-idf")
    return tokenizePairs(task.test, unit, "test").map(
      fitTfIdfMatcher(tokenizePairs(task.train, unit, "train")),
    );
  const stage = createMatcherStage(task);
  using learner = new Learner(stage.network, await trainStage(stage, task));
  return await stage.predictTestLabels(learner.predict);
}

/** Trains a matcher, and scores it on the test pairs. */
export async function evaluateMatcher(task: MatchingTask): Promise<MatchingResult> {
  const predictions = await predictTestLabels(task);
  const [trainingLabels, truth] = [task.train, task.test].map((pairs) => pairs.map(({ label }) => label));
  return {
    ...precisionRecallF(truth, predictions, 1),
    accuracy: accuracy(truth, predictions),
    majority: majorityAccuracy(trainingLabels, truth),
    predictions,
  };
}
