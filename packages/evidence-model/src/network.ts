import {
  applyEmbedding,
  applyMlp,
  applyMultiHeadAttention,
  convertMaskToBias,
  dense,
  type Network,
  type Ops,
  type Tensor,
} from "@xinci/core";
import { ENTRY_FEATURE_COUNT, TEXT_FEATURE_COUNT } from "./features/definition-features.ts";
import type { EvidenceSettings } from "./settings.ts";

/**
 * The ONNX input names. `pieces` are the candidates' centred unit vectors, `probes` their pooling weights, `cues` their
 * context token ids, and `spread` is the table's cosine scale.
 */
export type EvidenceInput =
  "pieces" | "features" | "textFeatures" | "entryFeatures" | "probes" | "mask" | "cues" | "spread";

/**
 * - `offset`: the predicted unit vector minus the table's mean, in units of `lexicon.centredNorm`.
 * - `weights`: the signed weight of each candidate.
 * - `pooledState`: the pooled hidden states and the norm of `offset`.
 * - `matchLogit`: the log-odds that the definition is a real definition of the headword.
 */
export const EVIDENCE_OUTPUTS = ["offset", "weights", "pooledState", "matchLogit"] as const;
export type EvidenceOutput = (typeof EVIDENCE_OUTPUTS)[number];

export const FEATURE_COUNT = 49;
/** Fixed pools of candidates: definition words, subword centroids, lexical neighbours, substrings and rare words. */
export const POOL_COUNT = 5;
/** The previous token, the word itself and the next token. */
export const CONTEXT_TOKEN_COUNT = 3;
/** The cosine of related words is several times the cosine scale. Dividing by this multiple brings it near 1. */
export const COSINE_SCALES_PER_UNIT = 4;
const LEARNED_POOL_COUNT = 4;
const TOKEN_EMBEDDING_SIZE = 8;
const CORRECTION_HIDDEN_SIZE = 512;
const COORDINATE_DROPOUT = 0.2;

/** Computes the cosine of each candidate to each weighted sum of the candidates, from their Gram matrix alone. */
function computePoolCosines(ops: Ops, gram: Tensor, poolingWeights: Tensor): Tensor {
  const products = ops.matMul(gram, poolingWeights);
  const squaredNorms = ops.relu(ops.sum(ops.mul(products, poolingWeights), 1));
  return ops.div(products, ops.sqrt(ops.add(squaredNorms, 1e-4)));
}

export function getPooledStateSize({ width }: EvidenceSettings): number {
  return 2 * width + 1;
}

/**
 * A transformer over the set of candidates, which predicts a weight for each. Unless `settings.dimension` is set, it
 * reads vectors only through their cosines, so that it is equivariant to rotations and applies to any table.
 */
export function createEvidenceNetwork(
  settings: EvidenceSettings,
  contextTokenCount: number,
): Network<EvidenceInput, EvidenceOutput> {
  const { width, layers, heads, dimension } = settings;
  return {
    inputs: {
      pieces: { type: "float", shape: ["words", "candidates", "dimension"] },
      features: { type: "float", shape: ["words", "candidates", FEATURE_COUNT] },
      textFeatures: { type: "float", shape: ["words", "candidates", TEXT_FEATURE_COUNT] },
      entryFeatures: { type: "float", shape: ["words", 1, ENTRY_FEATURE_COUNT] },
      probes: { type: "float", shape: ["words", "candidates", POOL_COUNT] },
      mask: { type: "float", shape: ["words", "candidates", 1] },
      cues: { type: "int", shape: ["words", "candidates", CONTEXT_TOKEN_COUNT] },
      spread: { type: "float", shape: [1] },
    },
    outputs: EVIDENCE_OUTPUTS,
    forward(ops, inputs) {
      const { pieces: vectors, probes: poolingWeights, cues: tokenIds, spread: cosineScale, mask } = inputs;
      const gram = ops.rowProducts(vectors, vectors);
      const rescale = (cosines: Tensor) => ops.div(cosines, ops.mul(cosineScale, COSINE_SCALES_PER_UNIT));
      const similarities = ops.transpose(ops.reshape(rescale(gram), [0, 0, 0, 1]), [0, 3, 1, 2]);
      const paddingBias = convertMaskToBias(
        ops,
        ops.transpose(ops.reshape(mask, [0, 0, 1, 1]), [0, 2, 3, 1]),
      );
      const applyRmsNorm = (x: Tensor) => ops.normalise(x, Math.sqrt(width));
      const predictWeights = (name: string, x: Tensor, to: number) =>
        ops.mul(dense(ops, name, x, { from: width, to, gain: 0.3 }), mask);

      // The input layer is a sum of projections, so that training can start from format 1 weights.
      const tokens = applyEmbedding(ops, "cues", tokenIds, {
        count: contextTokenCount,
        width: TOKEN_EMBEDDING_SIZE,
      });
      const tokenFeatureCount = CONTEXT_TOKEN_COUNT * TOKEN_EMBEDDING_SIZE;
      const poolCosines = rescale(computePoolCosines(ops, gram, poolingWeights));
      const features = ops.concat(
        [inputs.features, poolCosines, ops.reshape(tokens, [0, 0, tokenFeatureCount])],
        2,
      );
      const project = (name: string, x: Tensor, from: number) =>
        dense(ops, name, x, { from, to: width, gain: 0.4, bias: false });
      const hidden = [
        dense(ops, "describe.hidden", features, {
          from: FEATURE_COUNT + POOL_COUNT + tokenFeatureCount,
          to: width,
        }),
        project("textFeatures", inputs.textFeatures, TEXT_FEATURE_COUNT),
        project("entryFeatures", inputs.entryFeatures, ENTRY_FEATURE_COUNT),
      ].reduce((sum, term) => ops.add(sum, term));
      let state = dense(ops, "describe.output", ops.relu(hidden), { from: width, to: width });
      // Layers that read or write coordinates start at zero, so that fitting starts from the general model's output.
      if (dimension) {
        const coordinates = ops.mul(vectors, Math.sqrt(dimension) / 4);
        const projected = dense(ops, "axes", coordinates, {
          from: dimension,
          to: width,
          gain: 0,
          bias: false,
        });
        state = ops.add(state, ops.dropout(projected, COORDINATE_DROPOUT));
      }

      for (let layer = 0; layer < layers; layer++) {
        const name = `layer${layer}`;
        const slopes = ops.parameter(`${name}.slopes`, [heads, 1, 1], { deviation: 1 });
        const bias = ops.add(ops.mul(similarities, slopes), paddingBias);
        const attentionOptions = { width, heads, bias, gain: 0.5 };
        state = ops.add(
          state,
          applyMultiHeadAttention(ops, `${name}.attention`, applyRmsNorm(state), attentionOptions),
        );

        // Each candidate reads its cosine to intermediate predictions, which measures its agreement with the others.
        const normalised = applyRmsNorm(state);
        const learnedPools = predictWeights(`${name}.drafts`, normalised, LEARNED_POOL_COUNT);
        const agreement = rescale(computePoolCosines(ops, gram, learnedPools));
        const update = applyMlp(ops, `${name}.update`, ops.concat([normalised, agreement], 2), {
          from: width + LEARNED_POOL_COUNT,
          hidden: 2 * width,
          to: width,
          gain: 0.5,
        });
        state = ops.add(state, update);
      }

      const finalState = applyRmsNorm(state);
      const sumWeighted = (weights: Tensor, rows: Tensor) =>
        ops.reshape(ops.matMul(ops.transpose(weights, [0, 2, 1]), rows), [0, -1]);
      const poolStates = (weights: Tensor) =>
        sumWeighted(ops.div(weights, ops.add(ops.sum(weights, 1), 1e-6)), finalState);
      const weights = predictWeights("weights", finalState, 1);
      const direction = ops.normalise(sumWeighted(weights, vectors));
      const meanState = poolStates(mask);
      const offsetNorm = ops.mul(
        ops.sigmoid(dense(ops, "certainty", meanState, { from: width, to: 1, gain: 0.3 })),
        2,
      );
      const pooledState = ops.concat([meanState, poolStates(ops.abs(weights)), offsetNorm], 1);
      const pooledSize = getPooledStateSize(settings);
      const matchLogit = applyMlp(ops, "match", pooledState, {
        from: pooledSize,
        hidden: width,
        to: 1,
        gain: 0.3,
      });

      let offset = ops.mul(direction, offsetNorm);
      if (dimension) {
        const summary = ops.concat([ops.mul(direction, Math.sqrt(dimension)), pooledState], 1);
        const correction = applyMlp(ops, "correction", ops.dropout(summary, COORDINATE_DROPOUT), {
          from: dimension + pooledSize,
          hidden: CORRECTION_HIDDEN_SIZE,
          to: dimension,
          gain: 0,
        });
        offset = ops.add(offset, ops.mul(correction, 0.1 / Math.sqrt(dimension)));
      }
      return { offset, weights: ops.reshape(weights, [0, -1]), pooledState, matchLogit };
    },
  };
}
