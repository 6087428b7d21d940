import {
  applyConvolution,
  applyEmbedding,
  createFloatArray,
  convertMaskToBias,
  padSequences,
  type Tensor,
} from "@xinci/core";
import { applyGridConvolutions, applyGridMaxPooling, type EagerOps } from "@xinci/core/train";
import { getLastDimension, type PairBatch } from "../pair-batch.ts";
import type { MatcherSettings } from "../settings.ts";
import { computeCrossEntropy, applyDense, type Model } from "./model.ts";

const CHARACTER_WIDTH = 8;
const CHARACTER_FILTERS = { window: 5, to: 100 };
const HIGHWAY_LAYERS = 2;
const FIRST_SCALE_DOWN = 0.3;
const DENSE_BLOCKS = 3;
const TRANSITION_SCALE_DOWN = 0.5;
const DIFFERENCE_PENALTY = 1e-3;
const SIDES = ["first", "second"];

/** Each distinct word's characters, convolved and max-pooled. */
function computeCharacterFeatures(ops: EagerOps, { tokens, vocabulary }: PairBatch): Tensor {
  const padded = padSequences(tokens.map((id) => vocabulary.spellings[id]));
  const mask = ops.constant(padded.mask);
  const characters = applyEmbedding(ops, "characters", ops.constant(padded.ids), {
    count: vocabulary.characterCount,
    width: CHARACTER_WIDTH,
  });
  const maps = applyConvolution(ops, "spelling", ops.mul(characters, mask), {
    from: CHARACTER_WIDTH,
    ...CHARACTER_FILTERS,
  });
  return ops.reshape(ops.max(ops.mul(ops.relu(maps), mask), 1), [0, -1]);
}

function computePartOfSpeechFeatures(ops: EagerOps, { tokens, vocabulary }: PairBatch): Tensor {
  const { ids, count } = vocabulary.partsOfSpeech;
  const oneHot = createFloatArray(tokens.length, count);
  tokens.forEach((id, row) => (oneHot.data[row * count + ids[id]] = 1));
  return ops.constant(oneHot);
}

/** 1 where the other sentence has the same token. */
function computeExactMatches(ops: EagerOps, { sentences, pairs, length }: PairBatch): Tensor {
  const matches = createFloatArray(sentences.length, length, 1);
  sentences.forEach((ids, row) => {
    const other = sentences[(row + pairs) % sentences.length];
    ids.forEach((id, index) => (matches.data[row * length + index] = Number(other.includes(id))));
  });
  return ops.constant(matches);
}

function embedTokens(ops: EagerOps, batch: PairBatch, { unit, hidden, dropout }: MatcherSettings): Tensor {
  const features = [ops.dropout(batch.vectors, dropout)];
  if (unit === "word")
    features.push(computeCharacterFeatures(ops, batch), computePartOfSpeechFeatures(ops, batch));
  // Equivalent to projecting the concatenated features at each position, with one projection per distinct token.
  const matchVector = ops.parameter("features.match", [hidden], { deviation: 0.3 });
  return ops.add(
    batch.gatherRows(applyDense(ops, "features", ops.concat(features, 1), hidden)),
    ops.mul(computeExactMatches(ops, batch), matchVector),
  );
}

function applyHighway(ops: EagerOps, name: string, x: Tensor): Tensor {
  const [gate, transformed] = ["gate", "change"].map((part) =>
    applyDense(ops, `${name}.${part}`, x, getLastDimension(ops, x)),
  );
  return ops.add(x, ops.mul(ops.sigmoid(gate), ops.sub(ops.relu(transformed), x)));
}

/** The weights of one side's self-attention and fuse gate. */
function getEncoderWeights(ops: EagerOps, side: string, width: number): Tensor[] {
  const deviation = 1 / Math.sqrt(2 * width);
  return [
    ops.parameter(`${side}.attention.key`, [width], { deviation }),
    ops.parameter(`${side}.attention.product`, [width], { deviation }),
    ops.parameter(`${side}.fuse.weight`, [2 * width, 3 * width], { deviation }),
    ops.parameter(`${side}.fuse.bias`, [3 * width], { fill: 0 }),
  ];
}

function encodeSentence(ops: EagerOps, side: string, x: Tensor, mask: Tensor): Tensor {
  const width = getLastDimension(ops, x);
  const [key, product, fuseWeight, fuseBias] = getEncoderWeights(ops, side, width);
  // Equations 1 and 2: the score is w · [a; b; a ∘ b], whose term in a alone cancels in the softmax.
  const scores = ops.rowProducts(ops.add(ops.mul(x, product), key), x);
  const attended = ops.matMul(
    ops.softmax(ops.add(scores, convertMaskToBias(ops, ops.transpose(mask, [0, 2, 1])))),
    x,
  );
  // Equations 3 to 6: the fuse gate.
  const gates = ops.linear(ops.concat([x, attended], 2), fuseWeight, fuseBias);
  const [z, r, f] = [0, 1, 2].map((index) => ops.slice(gates, 2, index * width, width));
  return ops.mul(ops.add(ops.mul(ops.sigmoid(r), x), ops.mul(ops.sigmoid(f), ops.tanh(z))), mask);
}

/** Equation 7: the element-wise product of each token of one sentence with each of the other. */
function computeInteractionTensor(ops: EagerOps, first: Tensor, second: Tensor): Tensor {
  const [pairs, length, width] = ops.getShape(first);
  return ops.mul(
    ops.reshape(first, [pairs, length, 1, width]),
    ops.reshape(second, [pairs, 1, length, width]),
  );
}

function applyDenseNet(
  ops: EagerOps,
  interactions: Tensor,
  { blockLayers, growth }: MatcherSettings,
): Tensor {
  const scaleDown = (name: string, x: Tensor, ratio: number) =>
    applyDense(ops, name, x, Math.ceil(getLastDimension(ops, x) * ratio));
  let x = scaleDown("scale-down", interactions, FIRST_SCALE_DOWN);
  for (let block = 0; block < DENSE_BLOCKS; block++) {
    const convolve = applyGridConvolutions(ops, x);
    for (let layer = 0; layer < blockLayers; layer++)
      x = ops.concat([x, ops.relu(convolve(`block${block}.layer${layer}`, x, growth))], 3);
    x = applyGridMaxPooling(ops, scaleDown(`block${block}.transition`, x, TRANSITION_SCALE_DOWN));
  }
  return x;
}

/**
 * The densely interactive inference network of Gong, Luo and Zhang (2018). Its encoder has the width of its English
 * features, 448; here the features are projected to that width, `hidden`.
 */
export const diin: Model = {
  defaults: { hidden: 448, maxLength: 24, learningRate: 0.001 },
  getFixedLength: ({ maxLength }) => Math.ceil(maxLength / 2 ** DENSE_BLOCKS) * 2 ** DENSE_BLOCKS,
  forward(ops, batch, settings) {
    let embedded = embedTokens(ops, batch, settings);
    for (let layer = 0; layer < HIGHWAY_LAYERS; layer++)
      embedded = applyHighway(ops, `highway${layer}`, embedded);
    const masks = batch.splitPairs(batch.mask);
    const [first, second] = batch
      .splitPairs(embedded)
      .map((x, index) => ops.dropout(encodeSentence(ops, SIDES[index], x, masks[index]), settings.dropout));
    const features = ops.reshape(
      applyDenseNet(ops, computeInteractionTensor(ops, first, second), settings),
      [0, -1],
    );
    return applyDense(ops, "output", ops.dropout(features, settings.dropout), 2);
  },
  // The two sides' encoders have their own weights, and the difference between them is penalised.
  loss(ops, scores, labels, { hidden }) {
    const [first, second] = SIDES.map((side) => getEncoderWeights(ops, side, hidden));
    return first.reduce(
      (loss, weight, index) => {
        const difference = ops.reshape(ops.sub(weight, second[index]), [-1]);
        return ops.add(loss, ops.mul(ops.sum(ops.mul(difference, difference), 0), DIFFERENCE_PENALTY / 2));
      },
      computeCrossEntropy(ops, scores, labels),
    );
  },
};
