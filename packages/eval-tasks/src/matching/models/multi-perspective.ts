import { createFloatArray, convertMaskToBias, type Tensor } from "@xinci/core";
import type { EagerOps } from "@xinci/core/train";
import { createIntTensor, getLastDimension, type PairBatch } from "../pair-batch.ts";

// BiMPM's matching layer. Its tensors begin [directions, sentences, …], so that both directions of the LSTM and
// both sentences of every pair are matched at once.

const DIRECTIONS = 2;
const EPSILON = 1e-12;

type Batch = Pick<PairBatch, "pairs" | "length" | "lengths" | "mask" | "splitPairs">;

/**
 * Equation 4 is m_k = cos(W_k ∘ a, W_k ∘ b). Its dot product is (a ∘ b) · W_k², so one matrix product gives
 * every perspective, and no weighted copy of a state is ever made.
 */
function createPerspectives(ops: EagerOps, name: string, width: number, count: number) {
  const weights = ops.parameter(name, [DIRECTIONS, width, count], { deviation: 1 / Math.sqrt(width) });
  const squared = ops.mul(weights, weights);
  const computeDots = (products: Tensor) =>
    ops.reshape(
      ops.matMul(ops.reshape(products, [DIRECTIONS, -1, width]), squared),
      ops.getShape(products).with(-1, count),
    );
  return { computeDots, computeNorms: (squares: Tensor) => ops.sqrt(ops.add(computeDots(squares), EPSILON)) };
}

/** For each [direction, sentence, step], the state at `getPosition` in the pair's other sentence. */
function gatherStates(
  ops: EagerOps,
  others: Tensor,
  steps: number,
  getPosition: (direction: number, sentence: number, step: number) => number,
): Tensor {
  const [, sentences, length, width] = ops.getShape(others);
  const rows = new Int32Array(DIRECTIONS * sentences * steps).map((_, index) => {
    const sequence = Math.floor(index / steps);
    return (
      sequence * length + getPosition(Math.floor(sequence / sentences), sequence % sentences, index % steps)
    );
  });
  return ops.gather(
    ops.reshape(others, [-1, width]),
    createIntTensor(ops, rows, [DIRECTIONS, sentences, steps]),
  );
}

/** Equation 6: each state against every state of the other sentence, keeping each perspective's best. */
function computeMaxPoolingMatching(
  ops: EagerOps,
  batch: Batch,
  states: Tensor,
  squares: Tensor,
  perspectives: number,
): Tensor {
  const { computeDots, computeNorms } = createPerspectives(
    ops,
    "match.max-pooling",
    getLastDimension(ops, states),
    perspectives,
  );
  const multiplyPairwise = (x: Tensor, axis: number) => {
    const [first, second] = batch.splitPairs(x, axis);
    return ops.mul(
      ops.reshape(first, ops.getShape(first).toSpliced(axis + 2, 0, 1)),
      ops.reshape(second, ops.getShape(second).toSpliced(axis + 1, 0, 1)),
    );
  };
  const cosines = ops.div(
    computeDots(multiplyPairwise(states, 1)),
    multiplyPairwise(computeNorms(squares), 1),
  );
  const unpadded = ops.add(cosines, convertMaskToBias(ops, multiplyPairwise(batch.mask, 0)));
  const best = [3, 2].map((axis) =>
    ops.reshape(ops.max(unpadded, axis), [DIRECTIONS, batch.pairs, batch.length, perspectives]),
  );
  return ops.concat(best, 1);
}

/**
 * Matches each state of `context`, [sentences, length, directions × width], with the other sentence of its pair.
 * The result is [sentences, length, directions × 4 functions × perspectives].
 */
export function matchSentences(ops: EagerOps, batch: Batch, context: Tensor, perspectives: number): Tensor {
  const { pairs, length, lengths } = batch;
  const [sentences, width] = [2 * pairs, getLastDimension(ops, context) / DIRECTIONS];
  const swapSentences = (x: Tensor, axis: number) => ops.concat(batch.splitPairs(x, axis).reverse(), axis);
  const getOtherLength = (sentence: number) => lengths[(sentence + pairs) % sentences];
  const states = ops.transpose(ops.reshape(context, [sentences, length, DIRECTIONS, width]), [2, 0, 1, 3]);
  const others = swapSentences(states, 1);
  const squares = ops.mul(states, states);
  const matchStates = (name: string, partners: Tensor) => {
    const { computeDots, computeNorms } = createPerspectives(ops, `match.${name}`, width, perspectives);
    return ops.div(
      computeDots(ops.mul(states, partners)),
      ops.mul(computeNorms(squares), computeNorms(ops.mul(partners, partners))),
    );
  };

  // Equation 5: against the state in which the other sentence ends.
  const full = matchStates(
    "full",
    gatherStates(ops, others, 1, (direction, sentence) =>
      direction === 0 ? getOtherLength(sentence) - 1 : 0,
    ),
  );

  // Equation 7: the cosine of each state to each of the other sentence's.
  const units = ops.normalise(states);
  const otherMask = ops.transpose(swapSentences(batch.mask, 0), [0, 2, 1]);
  const cosines = ops.mul(ops.rowProducts(units, swapSentences(units, 1)), otherMask);
  const values = ops.readValues(cosines);
  const signs = createFloatArray(DIRECTIONS, sentences, length, 1);
  const nearest = gatherStates(ops, others, length, (direction, sentence, step) => {
    const row = (direction * sentences + sentence) * length + step;
    let [best, total] = [0, 0];
    for (let index = 0; index < getOtherLength(sentence); index++) {
      total += values[row * length + index];
      if (values[row * length + index] > values[row * length + best]) best = index;
    }
    signs.data[row] = Math.sign(total);
    return best;
  });

  // Equations 8 and 9: against their mean weighted by those cosines. The divisor can be
  // near zero, and a cosine depends only on its sign.
  const attentive = ops.mul(matchStates("attentive", ops.matMul(cosines, others)), ops.constant(signs));
  const maxAttentive = matchStates("max-attentive", nearest);

  const matches = ops.concat(
    [full, computeMaxPoolingMatching(ops, batch, states, squares, perspectives), attentive, maxAttentive],
    3,
  );
  return ops.reshape(ops.transpose(matches, [1, 2, 0, 3]), [sentences, length, -1]);
}
