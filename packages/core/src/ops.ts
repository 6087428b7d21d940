declare const tensorBrand: unique symbol;

/** An opaque handle to a value in a network, valid only for the `Ops` that created it. */
export interface Tensor {
  readonly [tensorBrand]?: never;
}

/** An n-dimensional array in JavaScript memory, in row-major order. */
export interface NdArray<Data = Float32Array | Int32Array> {
  shape: readonly number[];
  data: Data;
}

export type FloatArray = NdArray<Float32Array>;
export type Arrays<Name extends string = string> = Record<Name, NdArray>;
export type Weights = Map<string, FloatArray>;

/** A parameter's initial values: a constant, or a zero-mean normal distribution with this standard deviation. */
export type Initialiser = { fill: number } | { deviation: number };

/** A batch of sequences. Each distinct input is one row, so that training projects it once however often it occurs. */
export interface Sequences {
  /** [rows, width] */
  rows: Tensor;
  /** Integers, [batch, length]: the row at each position. */
  indices: Tensor;
  /** Integers, [batch], each at least 1. */
  lengths: Tensor;
}

/** The gates are input, output, forget and cell, in that order; the directions forward, then backward. */
export interface LstmWeights {
  units: number;
  /** [width, gates × directions × units] */
  input: Tensor;
  /** [gates, directions, units, units] */
  recurrent: Tensor;
  /** [gates × directions × units] */
  bias: Tensor;
}

/**
 * The operations that networks are written with. One implementation executes them on TensorFlow with
 * gradients, and another traces them to ONNX. Arithmetic broadcasts as in NumPy, and negative axes count from
 * the end.
 */
export interface Ops {
  parameter(name: string, shape: readonly number[], initialiser: Initialiser): Tensor;
  /** A tensor that is not trainable. */
  constant(array: NdArray): Tensor;

  add(a: Tensor, b: Tensor | number): Tensor;
  sub(a: Tensor, b: Tensor | number): Tensor;
  mul(a: Tensor, b: Tensor | number): Tensor;
  div(a: Tensor, b: Tensor | number): Tensor;
  relu(x: Tensor): Tensor;
  tanh(x: Tensor): Tensor;
  sigmoid(x: Tensor): Tensor;
  sqrt(x: Tensor): Tensor;
  log(x: Tensor): Tensor;
  exp(x: Tensor): Tensor;
  abs(x: Tensor): Tensor;
  /** x · Φ(x), exactly, not by the tanh approximation. */
  gelu(x: Tensor): Tensor;

  /** `x[..., in] · weight[in, out] + bias[out]` */
  linear(x: Tensor, weight: Tensor, bias?: Tensor): Tensor;
  /** Multiplies the last two axes; the others must be equal. */
  matMul(a: Tensor, b: Tensor): Tensor;
  /** The dot product of each row of `a` with each row of `b`: `a · bᵀ`. */
  rowProducts(a: Tensor, b: Tensor): Tensor;

  /** Keeps the axis, with size 1. */
  sum(x: Tensor, axis: number): Tensor;
  /** Keeps the axis, with size 1. */
  average(x: Tensor, axis: number): Tensor;
  /** Keeps the axis, with size 1. */
  max(x: Tensor, axis: number): Tensor;
  /** Over the last axis. */
  softmax(x: Tensor): Tensor;
  /** Scales the last axis to the given L2 norm. A zero vector is unchanged. */
  normalise(x: Tensor, norm?: number): Tensor;
  /** Gives the last axis mean 0 and variance 1, then scales and shifts it. */
  layerNorm(x: Tensor, weights: { scale: Tensor; bias: Tensor; epsilon: number }): Tensor;
  /** For each row of a matrix of logits, the cross-entropy to its integer label: [rows, 1]. */
  labelCrossEntropy(logits: Tensor, labels: Tensor): Tensor;

  /** A size of 0 keeps that axis of `x`, and one size may be -1 for the rest. */
  reshape(x: Tensor, shape: readonly number[]): Tensor;
  transpose(x: Tensor, order: readonly number[]): Tensor;
  concat(parts: readonly Tensor[], axis: number): Tensor;
  /** The `size` entries from `start` along one axis. */
  slice(x: Tensor, axis: number, start: number, size: number): Tensor;
  /** Shifts `x[batch, length, width]` along axis 1: `y[t] = x[t - offset]`, with zero padding. */
  shift(x: Tensor, offset: number): Tensor;
  /** The rows of a matrix at integer `indices` of any shape. */
  gather(rows: Tensor, indices: Tensor): Tensor;

  /** The concatenated hidden states of both directions, [batch, length, 2 × units]; unspecified at padding. */
  biLstm(sequences: Sequences, weights: LstmWeights): Tensor;
  /** The concatenated final hidden states of both directions: [batch, 2 × units]. */
  biLstmFinal(sequences: Sequences, weights: LstmWeights): Tensor;

  /** The identity outside training. */
  dropout(x: Tensor, rate: number): Tensor;
}

export interface InputSpec {
  type: "float" | "int";
  /** A string names a dynamic dimension. */
  shape: readonly (number | string)[];
}

/** One value for a network without named outputs (`Name` is `never`), otherwise one value per name. */
export type Outputs<Name extends string, Value> = [Name] extends [never] ? Value : Record<Name, Value>;

export interface Network<Input extends string = string, Output extends string = never> {
  inputs: Record<Input, InputSpec>;
  /** With `outputs`, `forward` returns one tensor per name. The names must differ from those of `inputs`. */
  outputs?: readonly Output[];
  forward(ops: Ops, inputs: Record<Input, Tensor>): Outputs<Output, Tensor>;
}

/** A network with a single output or with named outputs. */
export interface AnyNetwork {
  inputs: Record<string, InputSpec>;
  outputs?: readonly string[];
  forward(ops: Ops, inputs: Record<string, Tensor>): Tensor | Record<string, Tensor>;
}

/** Runs a network with fixed weights, on TensorFlow or ONNX Runtime. */
export type Predict<Input extends string = string, Output extends string = never> = (
  inputs: Arrays<Input>,
) => Promise<Outputs<Output, FloatArray>>;

/** The precision of an ONNX export. With "int8", `linear` quantises its weights, and each input row at run time. */
export type ExportPrecision = "float32" | "int8";

/** Added to a squared norm to avoid division by zero. */
export const NORM_EPSILON = 1e-12;

export function countElements(shape: readonly number[]): number {
  return shape.reduce((count, size) => count * size, 1);
}

export function createFloatArray(...shape: number[]): FloatArray {
  return { shape, data: new Float32Array(countElements(shape)) };
}

export function createIntArray(...shape: number[]): NdArray<Int32Array> {
  return { shape, data: new Int32Array(countElements(shape)) };
}

export function stackRows(rows: readonly ArrayLike<number>[], width: number): FloatArray {
  const matrix = createFloatArray(rows.length, width);
  rows.forEach((row, index) => matrix.data.set(row, index * width));
  return matrix;
}

/** Sequences of ids padded with zeros to one length, with their lengths and a mask of [batch, length, 1]. */
export function padSequences(sequences: readonly ArrayLike<number>[]): Arrays<"ids" | "lengths" | "mask"> {
  const maxLength = Math.max(...sequences.map(({ length }) => length));
  const [ids, mask] = [
    createIntArray(sequences.length, maxLength),
    createFloatArray(sequences.length, maxLength, 1),
  ];
  sequences.forEach((sequence, row) => {
    ids.data.set(sequence, row * maxLength);
    mask.data.fill(1, row * maxLength, row * maxLength + sequence.length);
  });
  return {
    ids,
    mask,
    lengths: { shape: [sequences.length], data: Int32Array.from(sequences, ({ length }) => length) },
  };
}

/** Views of each slice along the first axis. */
export function unstackRows({ shape, data }: FloatArray): Float32Array[] {
  const width = countElements(shape.slice(1));
  return Array.from({ length: shape[0] }, (_, row) => data.subarray(row * width, (row + 1) * width));
}

export function mapValues<Key extends string, From, To>(
  record: Record<Key, From>,
  convert: (value: From, key: Key) => To,
): Record<Key, To> {
  const entries = Object.entries(record) as [Key, From][];
  return Object.fromEntries(entries.map(([key, value]) => [key, convert(value, key)])) as Record<Key, To>;
}
