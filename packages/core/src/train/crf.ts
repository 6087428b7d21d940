import { createFloatArray, type FloatArray, type Tensor } from "../ops.ts";
import type { EagerOps } from "./eager.ts";
import type { Handle } from "./kernels.ts";

// A linear-chain CRF over K tags. Its transitions are [K + 1, K + 1], from row to column; the extra state
// marks the start and the end of a sequence. A path's score is the sum of its emissions and transitions.

interface Chain {
  /** [length, K] */
  emissions: Float32Array;
  transitions: Float32Array;
  /** K */
  tagCount: number;
}

/** The path with the highest score. */
export function decodeViterbi(emissions: Float32Array, transitions: FloatArray): number[] {
  const { data: transitionScores, shape } = transitions;
  const [stateCount, tagCount] = [shape[0], shape[0] - 1];
  const length = emissions.length / tagCount;
  if (length === 0) return [];
  const scores = Float64Array.from(emissions);
  const findBestPredecessor = (position: number, to: number) => {
    let [bestTag, maxScore] = [0, -Infinity];
    for (let from = 0; from < tagCount; from++) {
      const score = scores[(position - 1) * tagCount + from] + transitionScores[from * stateCount + to];
      if (score > maxScore) {
        bestTag = from;
        maxScore = score;
      }
    }
    return bestTag;
  };
  for (let to = 0; to < tagCount; to++) scores[to] += transitionScores[tagCount * stateCount + to];
  for (let position = 1; position < length; position++) {
    for (let to = 0; to < tagCount; to++) {
      const from = findBestPredecessor(position, to);
      scores[position * tagCount + to] +=
        scores[(position - 1) * tagCount + from] + transitionScores[from * stateCount + to];
    }
  }
  const path = [tagCount];
  for (let position = length; position > 0; position--)
    path.push(findBestPredecessor(position, path.at(-1)!));
  return path.slice(1).reverse();
}

/**
 * Computes the log partition function by the forward-backward algorithm, and adds its gradient (the expected
 * count of each emission and transition) to `gradients`. Probabilities are rescaled at each position, so the
 * inner loops need no exp or log.
 */
function computeLogPartition(
  emissions: Float32Array,
  expTransitions: Float64Array,
  gradients: Chain,
): number {
  const { tagCount, emissions: emissionGradients, transitions: transitionGradients } = gradients;
  const [stateCount, size] = [tagCount + 1, emissions.length];
  const [likelihoods, forward] = [new Float64Array(size), new Float64Array(size)];
  let logSum = 0;
  for (let offset = 0; offset < size; offset += tagCount) {
    let maxScore = -Infinity;
    for (let to = 0; to < tagCount; to++) maxScore = Math.max(maxScore, emissions[offset + to]);
    let total = 0;
    for (let to = 0; to < tagCount; to++) {
      let incomingSum = 0;
      if (offset === 0) incomingSum = expTransitions[tagCount * stateCount + to];
      else
        for (let from = 0; from < tagCount; from++)
          incomingSum += forward[offset - tagCount + from] * expTransitions[from * stateCount + to];
      likelihoods[offset + to] = Math.exp(emissions[offset + to] - maxScore);
      total += forward[offset + to] = incomingSum * likelihoods[offset + to];
    }
    for (let index = offset; index < offset + tagCount; index++) {
      forward[index] /= total;
      likelihoods[index] /= total;
    }
    logSum += maxScore + Math.log(total);
  }

  const lastOffset = size - tagCount;
  let finalSum = 0;
  for (let from = 0; from < tagCount; from++)
    finalSum += forward[lastOffset + from] * expTransitions[from * stateCount + tagCount];
  const backward = new Float64Array(tagCount).map(
    (_, from) => expTransitions[from * stateCount + tagCount] / finalSum,
  );
  for (let from = 0; from < tagCount; from++)
    transitionGradients[from * stateCount + tagCount] += forward[lastOffset + from] * backward[from];
  const weightedBackward = new Float64Array(tagCount);
  for (let offset = lastOffset; offset >= 0; offset -= tagCount) {
    for (let to = 0; to < tagCount; to++) {
      const marginal = forward[offset + to] * backward[to];
      emissionGradients[offset + to] += marginal;
      if (offset === 0) transitionGradients[tagCount * stateCount + to] += marginal;
      weightedBackward[to] = likelihoods[offset + to] * backward[to];
    }
    for (let from = 0; offset > 0 && from < tagCount; from++) {
      const previousForward = forward[offset - tagCount + from];
      let total = 0;
      for (let to = 0; to < tagCount; to++) {
        const term = expTransitions[from * stateCount + to] * weightedBackward[to];
        transitionGradients[from * stateCount + to] += previousForward * term;
        total += term;
      }
      backward[from] = total;
    }
  }
  return logSum + Math.log(finalSum);
}

/** Computes the path's score, and subtracts its gradient from `gradients`. */
function computePathScore(
  path: readonly number[],
  { emissions, transitions, tagCount }: Chain,
  gradients: Chain,
): number {
  let score = 0;
  for (let position = 0; position <= path.length; position++) {
    const transitionIndex =
      (position > 0 ? path[position - 1] : tagCount) * (tagCount + 1) +
      (position < path.length ? path[position] : tagCount);
    score += transitions[transitionIndex];
    gradients.transitions[transitionIndex]--;
    if (position === path.length) break;
    score += emissions[position * tagCount + path[position]];
    gradients.emissions[position * tagCount + path[position]]--;
  }
  return score;
}

/** The sum of the paths' negative log-likelihoods. `emissions` is [batch, length, K]; a path has at least one tag. */
export function computeCrfLoss(
  ops: EagerOps,
  emissions: Tensor,
  transitions: Tensor,
  paths: readonly (readonly number[])[],
): Tensor {
  const [, length, tagCount] = ops.getShape(emissions);
  const sources = [emissions, transitions] as Handle[];
  const values = sources.map((source) => ops.readValues(source));
  const gradients = sources.map(({ shape }) => createFloatArray(...shape));
  const expTransitions = Float64Array.from(values[1]).map(Math.exp);
  let loss = 0;
  paths.forEach((path, row) => {
    const sliceChain = ([batchEmissions, transitionScores]: Float32Array[]): Chain => ({
      emissions: batchEmissions.subarray(row * length * tagCount, (row * length + path.length) * tagCount),
      transitions: transitionScores,
      tagCount,
    });
    const [chain, chainGradients] = [sliceChain(values), sliceChain(gradients.map(({ data }) => data))];
    loss +=
      computeLogPartition(chain.emissions, expTransitions, chainGradients) -
      computePathScore(path, chain, chainGradients);
  });
  const { kernels, tape } = ops;
  return tape.record(kernels.upload({ shape: [1], data: Float32Array.of(loss) }), sources, (gradient) =>
    gradients.map((sourceGradient) => kernels.run("Mul", [kernels.upload(sourceGradient), gradient])),
  );
}
