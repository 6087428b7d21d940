import type { Tensor } from "../ops.ts";
import type { LossOps } from "./executor.ts";

export function computeSquaredDistances(ops: LossOps, predicted: Tensor, targets: Tensor): Tensor {
  const residuals = ops.sub(predicted, targets);
  return ops.sum(ops.mul(residuals, residuals), -1);
}

/** The mean of log(1 + ‖predicted − target‖²). */
export function computeLogDistanceLoss(ops: LossOps, predicted: Tensor, targets: Tensor): Tensor {
  return ops.mean(ops.log(ops.add(computeSquaredDistances(ops, predicted, targets), 1)));
}

interface ContrastiveOptions {
  /** The first `rowCount` candidates are the targets of the predictions, in order. */
  candidates: Tensor;
  rowCount: number;
  temperature: number;
  weight: number;
}

/** The mean of 1 − cosine to the target, plus `weight` × InfoNCE over the candidates. All rows must have unit norm. */
export function computeCosineInfoNceLoss(
  ops: LossOps,
  predicted: Tensor,
  { candidates, rowCount, temperature, weight }: ContrastiveOptions,
): Tensor {
  const cosine = ops.mean(ops.sum(ops.mul(predicted, ops.slice(candidates, 0, 0, rowCount)), -1));
  const labels = ops.constant({
    shape: [rowCount],
    data: Int32Array.from({ length: rowCount }, (_, row) => row),
  });
  const crossEntropy = ops.labelCrossEntropy(
    ops.rowProducts(ops.div(predicted, temperature), candidates),
    labels,
  );
  return ops.add(ops.sub(ops.mul(ops.mean(crossEntropy), weight), cosine), 1);
}
