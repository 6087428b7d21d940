import { dense, applyMlp, type Tensor } from "@xinci/core";
import type { EagerOps } from "@xinci/core/train";
import { createIntTensor, getLastDimension, type PairBatch } from "../pair-batch.ts";
import type { MatcherSettings } from "../settings.ts";

export interface Model {
  /** Overrides of COMMON_DEFAULTS. */
  defaults?: Partial<MatcherSettings>;
  /** The scores of "differ" and "match", [pairs, 2]. */
  forward(ops: EagerOps, batch: PairBatch, settings: MatcherSettings): Tensor;
  /** Defaults to cross-entropy. */
  loss?(ops: EagerOps, scores: Tensor, labels: number[], settings: MatcherSettings): Tensor;
  /** λ of the penalty λ‖θ‖². */
  l2?: number;
  /** The length to which every batch is padded, if it needs one. */
  getFixedLength?(settings: MatcherSettings): number;
}

export function computeCrossEntropy(ops: EagerOps, scores: Tensor, labels: number[]): Tensor {
  return ops.mean(ops.labelCrossEntropy(scores, createIntTensor(ops, labels)));
}

/** A dense layer whose input width is that of `x`. */
export function applyDense(ops: EagerOps, name: string, x: Tensor, to: number): Tensor {
  return dense(ops, name, x, { from: getLastDimension(ops, x), to });
}

/** [u; v; |u − v|; u ∘ v], for the vectors u and v of each pair's sentences. */
export function computePairFeatures(ops: EagerOps, batch: PairBatch, sentences: Tensor): Tensor {
  const [u, v] = batch.splitPairs(sentences);
  return ops.concat([u, v, ops.abs(ops.sub(u, v)), ops.mul(u, v)], 1);
}

/** Scores pairs from their sentences' vectors, with one hidden layer. */
export function compareSentences(
  ops: EagerOps,
  batch: PairBatch,
  sentences: Tensor,
  { hidden, dropout }: MatcherSettings,
): Tensor {
  const features = ops.dropout(computePairFeatures(ops, batch, sentences), dropout);
  return applyMlp(ops, "compare", features, { from: getLastDimension(ops, features), hidden, to: 2 });
}
