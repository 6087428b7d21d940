import { collatePadded, encodeTokenEmbeddings, TOKEN_EMBEDDINGS, type Bert } from "@xinci/bert";
import { createFloatArray, freeze, type Network } from "@xinci/core";
import type { Batch } from "@xinci/core/train";

/** The only trainable parameter: [terms, hiddenSize]. */
export const NEW_EMBEDDINGS = "new_embeddings";

/** A sentence in which the term is one token, with the hidden states that it should produce. */
export interface Example {
  /** The id at `termIndex` is ignored. */
  ids: number[];
  termIndex: number;
  /** For each position, the last hidden state of the original model; at `termIndex`, the mean over the subwords. */
  targetStates: Float32Array[];
}

/** The frozen encoder, in which row i of the batch uses row i of `NEW_EMBEDDINGS` for its term. */
export function createStudentNetwork({ config, weights }: Bert, termCount: number): Network {
  const { hiddenSize } = config;
  const network: Network = {
    inputs: {
      contextEmbeddings: { type: "float", shape: [termCount, "length", hiddenSize] },
      termMask: { type: "float", shape: [termCount, "length", 1] },
      mask: { type: "float", shape: [termCount, "length", 1] },
      positions: { type: "int", shape: [termCount, "length"] },
      segments: { type: "int", shape: [termCount, "length"] },
    },
    forward(ops, { contextEmbeddings, termMask, mask, positions, segments }) {
      const newEmbeddings = ops.parameter(NEW_EMBEDDINGS, [termCount, hiddenSize], { fill: 0 });
      const termEmbeddings = ops.matMul(termMask, ops.reshape(newEmbeddings, [termCount, 1, hiddenSize]));
      const embeddings = ops.add(contextEmbeddings, termEmbeddings);
      return encodeTokenEmbeddings(ops, config, embeddings, { mask, positions, segments }).at(-1)!;
    },
  };
  return freeze(network, weights);
}

/** The loss is the squared error of the hidden states. The term's position weighs as much as all others together. */
export function collateExamples({ config, weights }: Bert, examples: readonly Example[]): Batch {
  const { hiddenSize } = config;
  const embeddingMatrix = weights.get(TOKEN_EMBEDDINGS)!.data;
  const { mask, positions, segments } = collatePadded(examples, config);
  const [rowCount, length] = positions.shape;
  const [contextEmbeddings, targets] = [0, 1].map(() => createFloatArray(rowCount, length, hiddenSize));
  const [termMask, lossWeights] = [0, 1].map(() => createFloatArray(rowCount, length, 1));
  examples.forEach(({ ids, termIndex, targetStates }, row) =>
    ids.forEach((id, index) => {
      const position = row * length + index;
      targets.data.set(targetStates[index], position * hiddenSize);
      lossWeights.data[position] = index === termIndex ? 1 : 1 / (ids.length - 1);
      if (index === termIndex) termMask.data[position] = 1;
      else
        contextEmbeddings.data.set(
          embeddingMatrix.subarray(id * hiddenSize, (id + 1) * hiddenSize),
          position * hiddenSize,
        );
    }),
  );
  return {
    inputs: { contextEmbeddings, termMask, mask, positions, segments },
    loss(ops, states) {
      const errors = ops.sub(states, ops.constant(targets));
      return ops.mul(
        ops.mean(ops.mul(ops.mul(errors, errors), ops.constant(lossWeights))),
        rowCount * length,
      );
    },
  };
}
