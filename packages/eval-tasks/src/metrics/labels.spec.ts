import { expect, test } from "vitest";
import { accuracy, balancedAccuracy, majorityAccuracy, precisionRecallF } from "./labels.ts";
import reference from "./reference.json";

test.each(reference.labels)(
  "label metrics agree with scikit-learn, case %#",
  ({ train, truth, predicted, scores }) => {
    const actual = {
      accuracy: accuracy(truth, predicted),
      balanced: balancedAccuracy(truth, predicted),
      majority: majorityAccuracy(train, truth),
      ...precisionRecallF(truth, predicted, 1),
    };
    for (const [name, score] of Object.entries(scores)) expect(actual[name]).toBeCloseTo(score, 12);
  },
);

test("the majority class is that of the training labels", () => {
  expect(majorityAccuracy(["a", "a", "b"], ["a", "b", "b", "b"])).toBe(0.25);
});
