import { createFloatArray, type Tensor } from "@xinci/core";
import type { EagerOps } from "@xinci/core/train";
import type { PairBatch } from "../pair-batch.ts";
import { compareSentences, computePairFeatures, applyDense, type Model } from "./model.ts";

// The matchers whose sentence vector is the mean of its tokens' vectors.

function computeMeanVectors(ops: EagerOps, batch: PairBatch): Tensor {
  const poolingWeights = ops.transpose(ops.div(batch.mask, ops.sum(batch.mask, 1)), [0, 2, 1]);
  const { rows, indices } = batch.createSequences(batch.vectors);
  return ops.reshape(ops.matMul(poolingWeights, ops.gather(rows, indices)), [0, -1]);
}

export const logisticRegression: Model = {
  l2: 1e-5,
  forward: (ops, batch) =>
    applyDense(ops, "linear", computePairFeatures(ops, batch, computeMeanVectors(ops, batch)), 2),
};

/** A linear SVM, trained in the primal: the same scores under the hinge loss. */
export const svm: Model = {
  ...logisticRegression,
  loss(ops, scores, labels) {
    const signs = createFloatArray(labels.length, 2);
    labels.forEach((label, row) => signs.data.set(label === 1 ? [1, -1] : [-1, 1], 2 * row));
    return ops.mean(ops.relu(ops.add(ops.sum(ops.mul(scores, ops.constant(signs)), 1), 1)));
  },
};

/** `hidden` is the width of its one hidden layer. */
export const mlp: Model = {
  forward: (ops, batch, settings) => compareSentences(ops, batch, computeMeanVectors(ops, batch), settings),
};
