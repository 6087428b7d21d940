import type { Network, Ops, Tensor } from "@xinci/core";
import { PADDED_INPUTS, type BertBatch, type BertInput } from "./batch.ts";
import type { BertConfig } from "./config.ts";
import { encodeTokens, padStates } from "./encoder.ts";
import { POOLERS, type Pooling } from "./pooling.ts";

/** The pooled last hidden state of each sequence: [batch, hiddenSize]. */
export function encodeSentences(ops: Ops, config: BertConfig, pooling: Pooling, batch: BertBatch): Tensor {
  const lastState = padStates(ops, encodeTokens(ops, config, batch).at(-1)!, batch);
  return ops.reshape(POOLERS[pooling](ops, lastState, batch.mask, config.hiddenSize), [0, config.hiddenSize]);
}

export function createSentenceNetwork(config: BertConfig, pooling: Pooling): Network<BertInput> {
  return { inputs: PADDED_INPUTS, forward: (ops, batch) => encodeSentences(ops, config, pooling, batch) };
}

/** Outputs every hidden state: [batch, length, layerCount + 1, hiddenSize]. */
export function createStatesNetwork(config: BertConfig): Network<BertInput> {
  return {
    inputs: PADDED_INPUTS,
    forward: (ops, batch) =>
      ops.reshape(ops.concat(encodeTokens(ops, config, batch), 2), [0, 0, -1, config.hiddenSize]),
  };
}
