import {
  applyConvolution,
  dense,
  applyEmbedding,
  createLstmWeights,
  convertMaskToBias,
  applyMlp,
  type Network,
  type Ops,
  type Tensor,
} from "@xinci/core";
import type { CteSettings } from "./settings.ts";

const CHARACTER_WINDOW = 3;

function declareInputs(dimension: number) {
  return {
    // A batch lists each distinct character and word once; `spellings` and `tokens` index those lists.
    characterVectors: { type: "float", shape: ["characters", dimension] },
    characterIds: { type: "int", shape: ["characters"] },
    spellings: { type: "int", shape: ["texts", "spelling"] },
    spellingLengths: { type: "int", shape: ["texts"] },
    spellingMask: { type: "float", shape: ["texts", "spelling", 1] },
    wordVectors: { type: "float", shape: ["words", dimension] },
    /** The POS ids of the distinct words, followed by one for each text's out-of-vocabulary word. */
    tags: { type: "int", shape: ["rows"] },
    tokens: { type: "int", shape: ["texts", "tokens"] },
    lengths: { type: "int", shape: ["texts"] },
    mask: { type: "float", shape: ["texts", "tokens", 1] },
  } as const;
}

export type CteInput = keyof ReturnType<typeof declareInputs>;

interface CteSizes {
  dimension: number;
  characters: number;
  tags: number;
}

/** Section III-A: predicts the vector of a word from its characters and one text. */
export function createCteNetwork(settings: CteSettings, sizes: CteSizes): Network<CteInput> {
  const { units, attentionWidth, hidden, dropout } = settings;
  const { dimension } = sizes;
  const width = 2 * units;

  /** e_u of eq. 1 and 2, projected to the dimension of the word vectors. */
  function computePreliminaryEmbedding(ops: Ops, inputs: Record<CteInput, Tensor>): Tensor {
    const { characterVectors, characterIds, spellings, spellingLengths, spellingMask } = inputs;
    if (settings.characters === "none") {
      const ones = ops.reshape(ops.max(spellingMask, 1), [0, 1]);
      return ops.mul(ones, ops.parameter("unknown", [dimension], { deviation: 0.1 }));
    }
    const learned = applyEmbedding(ops, "characters", characterIds, {
      count: sizes.characters,
      width: dimension,
      deviation: 0,
    });
    const rows = ops.dropout(ops.add(characterVectors, learned), dropout);
    let summary: Tensor;
    if (settings.characters === "bilstm") {
      const weights = createLstmWeights(ops, "characterLstm", { from: dimension, units });
      summary = ops.biLstmFinal({ rows, indices: spellings, lengths: spellingLengths }, weights);
    } else {
      const characterSequence = ops.mul(ops.gather(rows, spellings), spellingMask);
      const featureMaps = applyConvolution(ops, "characterCnn", characterSequence, {
        from: dimension,
        to: width,
        window: CHARACTER_WINDOW,
      });
      summary = ops.reshape(ops.max(ops.mul(ops.relu(featureMaps), spellingMask), 1), [0, width]);
    }
    return dense(ops, "preliminary", summary, { from: width, to: dimension });
  }

  /** The softmax over a text's tokens of vᵀ tanh(features), as [texts, tokens, 1]. */
  function computeAttention(ops: Ops, name: string, features: Tensor, mask: Tensor): Tensor {
    const scores = dense(ops, name, ops.tanh(features), { from: attentionWidth, to: 1, bias: false });
    const masked = ops.reshape(ops.add(scores, convertMaskToBias(ops, mask)), [0, -1]);
    return ops.reshape(ops.softmax(masked), [0, 0, 1]);
  }

  return {
    inputs: declareInputs(dimension),
    forward(ops, inputs) {
      const { wordVectors, tags, tokens, lengths, mask } = inputs;
      let rows = ops.concat([wordVectors, computePreliminaryEmbedding(ops, inputs)], 0);
      const posWidth = settings.pos ? settings.posWidth : 0;
      if (settings.pos) {
        rows = ops.concat(
          [rows, applyEmbedding(ops, "pos", tags, { count: sizes.tags, width: posWidth })],
          1,
        ); // eq. 3
      }
      const states = ops.biLstm(
        { rows: ops.dropout(rows, dropout), indices: tokens, lengths },
        createLstmWeights(ops, "wordLstm", { from: dimension + posWidth, units }),
      );
      // μ = α h (eq. 7) is not materialised: α is a scalar, so it scales the smaller projections of h.
      const projectStates = (name: string) =>
        dense(ops, name, states, { from: width, to: attentionWidth, bias: false });
      const addBias = (name: string, x: Tensor) =>
        ops.add(x, ops.parameter(name, [attentionWidth], { fill: 0 }));
      const length = ops.sum(mask, 1);
      const uniform = ops.div(mask, length);

      let alpha = settings.selfAttention
        ? computeAttention(ops, "self.score", addBias("self.bias", projectStates("self")), mask) // eq. 5, 6
        : uniform;
      if (settings.scaleByLength) alpha = ops.mul(alpha, length);

      let delta = uniform;
      if (settings.forwardAttention) {
        const previous = ops.shift(ops.mul(projectStates("forward.previous"), alpha), 1);
        const current = ops.mul(projectStates("forward.present"), alpha);
        delta = computeAttention(
          ops,
          "forward.score",
          addBias("forward.bias", ops.add(previous, current)),
          mask,
        ); // eq. 8, 9
      }

      const g = ops.reshape(ops.matMul(ops.reshape(ops.mul(delta, alpha), [0, 1, -1]), states), [0, width]); // eq. 10
      return applyMlp(ops, "mlp", ops.dropout(g, dropout), { from: width, hidden, to: dimension });
    },
  };
}
