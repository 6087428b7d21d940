import { dense, createLstmWeights, convertMaskToBias, stackRows, padSequences } from "@xinci/core";
import type { Classifier } from "./train-classifier.ts";

export interface LabelledSequence {
  /** At least one. An array that occurs several times in a batch is projected once. */
  vectors: Float32Array[];
  label: string;
}

const DROPOUT = 0.3;

/** A BiLSTM over fixed vectors, whose states are max-pooled and fed to a softmax. */
export function createSequenceClassifier(
  dimension: number,
  units = 64,
): Classifier<LabelledSequence, "rows" | "ids" | "lengths" | "mask"> {
  return {
    epochs: 8,
    patience: 3,
    balance: 0,
    learningRate: 0.005,
    batchSize: 32,
    getSequenceLength: ({ vectors }) => vectors.length,
    collateInputs(examples) {
      const rows = new Map<Float32Array, number>();
      const getRowIndex = (vector: Float32Array) => rows.getOrInsert(vector, rows.size);
      const padded = padSequences(examples.map(({ vectors }) => vectors.map(getRowIndex)));
      return { ...padded, rows: stackRows([...rows.keys()], dimension) };
    },
    createNetwork: (classes) => ({
      inputs: {
        rows: { type: "float", shape: ["rows", dimension] },
        ids: { type: "int", shape: ["batch", "length"] },
        lengths: { type: "int", shape: ["batch"] },
        mask: { type: "float", shape: ["batch", "length", 1] },
      },
      forward(ops, { rows, ids, lengths, mask }) {
        const states = ops.biLstm(
          { rows, indices: ids, lengths },
          createLstmWeights(ops, "lstm", { from: dimension, units }),
        );
        const pooled = ops.reshape(ops.max(ops.add(states, convertMaskToBias(ops, mask)), 1), [0, 2 * units]);
        return dense(ops, "output", ops.dropout(pooled, DROPOUT), { from: 2 * units, to: classes });
      },
    }),
  };
}
