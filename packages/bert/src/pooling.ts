import { convertMaskToBias, dense, type Ops, type Tensor } from "@xinci/core";

/** Reduces `states[batch, length, hiddenSize]` under `mask[batch, length, 1]` to [batch, 1, hiddenSize]. */
type Pooler = (ops: Ops, states: Tensor, mask: Tensor, hiddenSize: number) => Tensor;

/** A small initial query makes untrained attention pooling close to mean pooling. */
const QUERY_GAIN = 0.1;

export const POOLERS = {
  cls: (ops, states) => ops.slice(states, 1, 0, 1),
  max: (ops, states, mask) => ops.max(ops.add(states, convertMaskToBias(ops, mask)), 1),
  mean: (ops, states, mask) => ops.div(ops.sum(ops.mul(states, mask), 1), ops.sum(mask, 1)),
  /** The sum of the states Zᵢ weighted by softmax(qᵀ tanh(Wₛ Zᵢ + b)), as in Figure 3 of the SEMTS-BERT paper. */
  attention(ops, states, mask, hiddenSize) {
    const keys = ops.tanh(dense(ops, "pooling.keys", states, { from: hiddenSize, to: hiddenSize }));
    const scores = dense(ops, "pooling.query", keys, {
      from: hiddenSize,
      to: 1,
      bias: false,
      gain: QUERY_GAIN,
    });
    const weights = ops.softmax(ops.reshape(ops.add(scores, convertMaskToBias(ops, mask)), [0, 1, -1]));
    return ops.matMul(weights, states);
  },
} satisfies Record<string, Pooler>;

export type Pooling = keyof typeof POOLERS;
