import { applyMlp, dense, type Network } from "@xinci/core";

export type ProjectionInput = "words" | "texts";

/** Parameters computed before training: each feature's mean and inverse standard deviation, and the ridge solution. */
export const [CENTRE, SCALE, LINEAR] = ["centre", "scale", "linear"];

const MLP_HIDDEN_SIZE = 1024;
const DROPOUT = 0.2;

/** Maps the sentence vectors of a word and a text into the normalised table space: a linear map plus a residual MLP. */
export function createProjectionNetwork(hiddenSize: number, dimension: number): Network<ProjectionInput> {
  const featureCount = 2 * hiddenSize;
  const vectorSpec = { type: "float", shape: ["texts", hiddenSize] } as const;
  return {
    inputs: { words: vectorSpec, texts: vectorSpec },
    forward(ops, { words, texts }) {
      const centred = ops.sub(
        ops.concat([words, texts], 1),
        ops.parameter(CENTRE, [featureCount], { fill: 0 }),
      );
      const features = ops.dropout(
        ops.mul(centred, ops.parameter(SCALE, [featureCount], { fill: 1 })),
        DROPOUT,
      );
      const correction = applyMlp(ops, "correction", features, {
        from: featureCount,
        hidden: MLP_HIDDEN_SIZE,
        to: dimension,
        gain: 0,
      });
      return ops.add(dense(ops, LINEAR, features, { from: featureCount, to: dimension }), correction);
    },
  };
}
