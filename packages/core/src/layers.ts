import type { LstmWeights, Ops, Tensor } from "./ops.ts";

interface DenseOptions {
  from: number;
  to: number;
  /** Multiplies the standard deviation of the initial weights. */
  gain?: number;
  bias?: boolean;
}

export function dense(ops: Ops, name: string, x: Tensor, options: DenseOptions): Tensor {
  const { from, to, gain = 1, bias = true } = options;
  const weight = ops.parameter(`${name}.weight`, [from, to], { deviation: gain / Math.sqrt(from) });
  return ops.linear(x, weight, bias ? ops.parameter(`${name}.bias`, [to], { fill: 0 }) : undefined);
}

export function applyEmbedding(
  ops: Ops,
  name: string,
  ids: Tensor,
  { count, width, deviation = 0.1 }: { count: number; width: number; deviation?: number },
): Tensor {
  return ops.gather(ops.parameter(name, [count, width], { deviation }), ids);
}

export function applyLayerNorm(
  ops: Ops,
  name: string,
  x: Tensor,
  { width, epsilon }: { width: number; epsilon: number },
): Tensor {
  const scale = ops.parameter(`${name}.weight`, [width], { fill: 1 });
  return ops.layerNorm(x, { scale, bias: ops.parameter(`${name}.bias`, [width], { fill: 0 }), epsilon });
}

/** Two dense layers with a ReLU between them. */
export function applyMlp(
  ops: Ops,
  name: string,
  x: Tensor,
  { from, hidden, to, gain }: DenseOptions & { hidden: number },
): Tensor {
  const features = ops.relu(dense(ops, `${name}.hidden`, x, { from, to: hidden }));
  return dense(ops, `${name}.output`, features, { from: hidden, to, gain });
}

export function createLstmWeights(
  ops: Ops,
  name: string,
  { from, units }: { from: number; units: number },
): LstmWeights {
  const deviation = 1 / Math.sqrt(3 * units);
  return {
    units,
    input: ops.parameter(`${name}.input`, [from, 8 * units], { deviation }),
    recurrent: ops.parameter(`${name}.recurrent`, [4, 2, units, units], { deviation }),
    bias: ops.parameter(`${name}.bias`, [8 * units], { fill: 0 }),
  };
}

/** A convolution along `x[batch, length, from]` that keeps the length. Padding in `x` must be zero. */
export function applyConvolution(
  ops: Ops,
  name: string,
  x: Tensor,
  { from, to, window }: DenseOptions & { window: number },
): Tensor {
  const shiftedInputs = Array.from({ length: window }, (_, offset) => ops.shift(x, (window >> 1) - offset));
  return dense(ops, name, ops.concat(shiftedInputs, 2), { from: window * from, to });
}

/** Converts a mask of ones and zeros to an additive softmax bias that excludes the zeros. */
export function convertMaskToBias(ops: Ops, mask: Tensor): Tensor {
  return ops.mul(ops.sub(mask, 1), 1e4);
}

/** `x` is [batch, length, width]; `bias` broadcasts to the scores, [batch, heads, length, length]. */
export function applyMultiHeadAttention(
  ops: Ops,
  name: string,
  x: Tensor,
  { width, heads, bias, gain }: { width: number; heads: number; bias: Tensor; gain?: number },
): Tensor {
  const swapHeadsAndLength = (tensor: Tensor) => ops.transpose(tensor, [0, 2, 1, 3]);
  const projectHeads = (projection: string) => {
    const projected = dense(ops, `${name}.${projection}`, x, { from: width, to: width, bias: false });
    return swapHeadsAndLength(ops.reshape(projected, [0, 0, heads, width / heads]));
  };
  const queries = ops.mul(projectHeads("query"), Math.sqrt(heads / width));
  const attention = ops.softmax(ops.add(ops.rowProducts(queries, projectHeads("key")), bias));
  const context = ops.reshape(swapHeadsAndLength(ops.matMul(attention, projectHeads("value"))), [
    0,
    0,
    width,
  ]);
  return dense(ops, `${name}.output`, context, { from: width, to: width, gain });
}
