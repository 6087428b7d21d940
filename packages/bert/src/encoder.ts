import { applyEmbedding, applyLayerNorm, convertMaskToBias, dense, type Ops, type Tensor } from "@xinci/core";
import type { BertBatch } from "./batch.ts";
import type { BertConfig } from "./config.ts";

export const TOKEN_EMBEDDINGS = "embeddings.word_embeddings.weight";

/** The zero-based index of the layer that owns the weight `name`, or undefined for embeddings and heads. */
export function getLayerIndex(name: string): number | undefined {
  const match = /^encoder\.layer\.(\d+)\./.exec(name);
  return match ? Number(match[1]) : undefined;
}

/** Converts hidden states from the batch's layout to [batch, length, hiddenSize]. */
export function padStates(ops: Ops, states: Tensor, { packedIndices }: Omit<BertBatch, "ids">): Tensor {
  return packedIndices ? ops.gather(states, packedIndices) : states;
}

export function applyBertLayerNorm(ops: Ops, name: string, x: Tensor, config: BertConfig): Tensor {
  return applyLayerNorm(ops, name, x, { width: config.hiddenSize, epsilon: config.layerNormEpsilon });
}

function applySelfAttention(
  ops: Ops,
  name: string,
  x: Tensor,
  { hiddenSize, headCount, dropout = 0 }: BertConfig,
  batch: Omit<BertBatch, "ids">,
): Tensor {
  const swapHeadsAndLength = (tensor: Tensor) => ops.transpose(tensor, [0, 2, 1, 3]);
  const [queries, keys, values] = ["query", "key", "value"].map((part) => {
    const projected = dense(ops, `${name}.${part}`, x, { from: hiddenSize, to: hiddenSize });
    return swapHeadsAndLength(
      ops.reshape(padStates(ops, projected, batch), [0, 0, headCount, hiddenSize / headCount]),
    );
  });
  const scores = ops.mul(ops.rowProducts(queries, keys), Math.sqrt(headCount / hiddenSize));
  const probabilities = ops.softmax(
    ops.add(scores, convertMaskToBias(ops, ops.reshape(batch.mask, [0, 1, 1, -1]))),
  );
  const context = swapHeadsAndLength(ops.matMul(ops.dropout(probabilities, dropout), values));
  return batch.paddedIndices
    ? ops.gather(ops.reshape(context, [-1, hiddenSize]), batch.paddedIndices)
    : ops.reshape(context, [0, 0, hiddenSize]);
}

/**
 * The hidden states in the batch's layout: the embedding layer's output, then each layer's. `tokenEmbeddings` is
 * transformers' `inputs_embeds`, and the weights have transformers' names.
 */
export function encodeTokenEmbeddings(
  ops: Ops,
  config: BertConfig,
  tokenEmbeddings: Tensor,
  batch: Omit<BertBatch, "ids">,
): Tensor[] {
  const { hiddenSize, intermediateSize, dropout = 0 } = config;
  const addResidualAndNormalise = (name: string, residual: Tensor, features: Tensor, from: number) => {
    const update = ops.dropout(dense(ops, `${name}.dense`, features, { from, to: hiddenSize }), dropout);
    return applyBertLayerNorm(ops, `${name}.LayerNorm`, ops.add(update, residual), config);
  };

  const positionEmbeddings = applyEmbedding(ops, "embeddings.position_embeddings.weight", batch.positions, {
    count: config.maxPositions + config.positionOffset,
    width: hiddenSize,
  });
  const segmentEmbeddings = applyEmbedding(ops, "embeddings.token_type_embeddings.weight", batch.segments, {
    count: config.segmentCount,
    width: hiddenSize,
  });
  const embeddings = ops.add(ops.add(tokenEmbeddings, positionEmbeddings), segmentEmbeddings);
  const states = [ops.dropout(applyBertLayerNorm(ops, "embeddings.LayerNorm", embeddings, config), dropout)];

  for (let layer = 0; layer < config.layerCount; layer++) {
    const name = `encoder.layer.${layer}`;
    const context = applySelfAttention(ops, `${name}.attention.self`, states[layer], config, batch);
    const attended = addResidualAndNormalise(`${name}.attention.output`, states[layer], context, hiddenSize);
    const intermediate = ops.gelu(
      dense(ops, `${name}.intermediate.dense`, attended, { from: hiddenSize, to: intermediateSize }),
    );
    states.push(addResidualAndNormalise(`${name}.output`, attended, intermediate, intermediateSize));
  }
  return states;
}

/** `encodeTokenEmbeddings` on the embeddings of `batch.ids`. */
export function encodeTokens(ops: Ops, config: BertConfig, batch: BertBatch): Tensor[] {
  const tokenEmbeddings = applyEmbedding(ops, TOKEN_EMBEDDINGS, batch.ids, {
    count: config.vocabularySize,
    width: config.hiddenSize,
  });
  return encodeTokenEmbeddings(ops, config, tokenEmbeddings, batch);
}
