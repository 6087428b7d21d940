import { stackRows, applyMlp } from "@xinci/core";
import type { Classifier } from "./train-classifier.ts";

export interface LabelledVector {
  vector: Float32Array;
  label: string;
}

/** An MLP with one hidden layer, over fixed vectors. */
export function createVectorClassifier(
  dimension: number,
  units = 128,
): Classifier<LabelledVector, "features"> {
  return {
    epochs: 30,
    patience: 10,
    // Otherwise a class of 3%, such as SubjNum's plural, is never predicted.
    balance: 1,
    learningRate: 0.002,
    batchSize: 64,
    getSequenceLength: () => 1,
    collateInputs: (examples) => ({
      features: stackRows(
        examples.map(({ vector }) => vector),
        dimension,
      ),
    }),
    createNetwork: (classes) => ({
      inputs: { features: { type: "float", shape: ["batch", dimension] } },
      forward: (ops, { features }) =>
        applyMlp(ops, "classifier", features, { from: dimension, hidden: units, to: classes, gain: 0.1 }),
    }),
  };
}
