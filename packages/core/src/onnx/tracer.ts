import { viewBytes } from "@xinci/io";
import proto from "onnx-proto";
import {
  NORM_EPSILON,
  stackRows,
  unstackRows,
  type ExportPrecision,
  type FloatArray,
  type Initialiser,
  type LstmWeights,
  type NdArray,
  type Ops,
  type Sequences,
  type Tensor,
} from "../ops.ts";
import { findOutlierChannels, quantiseColumns } from "./quantise.ts";

const { AttributeType } = proto.onnx.AttributeProto;
const { DataType } = proto.onnx.TensorProto;

export interface TracedTensor extends Tensor {
  name: string;
  rank: number;
  /** The values, if the tensor is a parameter or a constant. */
  array?: NdArray;
  /** Channels of the last axis that may be too large to quantise with the scale of the others. */
  outliers?: number[];
}

/** The domain of ONNX Runtime's own operators. */
export const RUNTIME_DOMAIN = "com.microsoft";
const MAX_QUANTISED_INPUT = 127;
const INPUT_ZERO_POINT = 128;
/** Avoids division by zero for a row of zeros. */
const MAGNITUDE_EPSILON = 1e-20;

type Attributes = Record<string, number | string | readonly number[] | { float: number }>;
export type ParameterSource = (
  name: string,
  shape: readonly number[],
  initialiser: Initialiser,
) => FloatArray;

function encodeAttribute([name, value]: [string, Attributes[string]]): proto.onnx.IAttributeProto {
  if (typeof value === "number") return { name, type: AttributeType.INT, i: value };
  if (typeof value === "string") return { name, type: AttributeType.STRING, s: Buffer.from(value) };
  if ("float" in value) return { name, type: AttributeType.FLOAT, f: value.float };
  return { name, type: AttributeType.INTS, ints: [...value] };
}

/** Records a network's operations as ONNX nodes. */
export class Tracer implements Ops {
  readonly nodes: proto.onnx.INodeProto[] = [];
  readonly constants = new Map<string, proto.onnx.ITensorProto>();
  readonly #getParameter: ParameterSource;
  readonly #precision: ExportPrecision;

  constructor(getParameter: ParameterSource, precision: ExportPrecision = "float32") {
    this.#getParameter = getParameter;
    this.#precision = precision;
  }

  parameter(name: string, shape: readonly number[], initialiser: Initialiser): TracedTensor {
    return this.#addArray(`weight:${name}`, {
      shape,
      data: this.#getParameter(name, shape, initialiser).data,
    });
  }

  constant(array: NdArray): TracedTensor {
    return this.#addArray(`constant:${this.constants.size}`, array);
  }

  add = this.#createBinaryOp("Add");
  sub = this.#createBinaryOp("Sub");
  mul = this.#createBinaryOp("Mul");
  div = this.#createBinaryOp("Div");
  relu = (x: TracedTensor) => this.#addNode("Relu", [x]);
  tanh = (x: TracedTensor) => this.#addNode("Tanh", [x]);
  sigmoid = (x: TracedTensor) => this.#addNode("Sigmoid", [x]);
  sqrt = (x: TracedTensor) => this.#addNode("Sqrt", [x]);
  log = (x: TracedTensor) => this.#addNode("Log", [x]);
  exp = (x: TracedTensor) => this.#addNode("Exp", [x]);
  abs = (x: TracedTensor) => this.#addNode("Abs", [x]);

  /** Written as the exact subgraph that ONNX Runtime fuses into one kernel. */
  gelu(x: TracedTensor): TracedTensor {
    return this.mul(this.mul(x, this.add(this.#addNode("Erf", [this.div(x, Math.SQRT2)]), 1)), 0.5);
  }

  linear(x: TracedTensor, weight: TracedTensor, bias?: TracedTensor): TracedTensor {
    const matrix = this.#precision === "int8" && (weight.array as FloatArray | undefined);
    const product = matrix ? this.#multiplyMixedPrecision(x, weight.name, matrix) : this.matMul(x, weight);
    return bias ? this.add(product, bias) : product;
  }

  matMul(a: TracedTensor, b: TracedTensor): TracedTensor {
    return this.#addNode("MatMul", [a, b]);
  }

  rowProducts(a: TracedTensor, b: TracedTensor): TracedTensor {
    return this.matMul(a, this.transpose(b, [...Array(b.rank - 2).keys(), b.rank - 1, b.rank - 2]));
  }

  sum(x: TracedTensor, axis: number): TracedTensor {
    return this.#addNode("ReduceSum", [x, this.#addIntegers([axis])]);
  }

  average(x: TracedTensor, axis: number): TracedTensor {
    return this.#addNode("ReduceMean", [x], { axes: [axis] });
  }

  max(x: TracedTensor, axis: number): TracedTensor {
    return this.#addNode("ReduceMax", [x], { axes: [axis] });
  }

  softmax(x: TracedTensor): TracedTensor {
    return this.#addNode("Softmax", [x], { axis: -1 });
  }

  normalise(x: TracedTensor, norm = 1): TracedTensor {
    const currentNorm = this.sqrt(this.add(this.sum(this.mul(x, x), -1), NORM_EPSILON));
    return this.div(x, this.div(currentNorm, norm));
  }

  layerNorm(
    x: TracedTensor,
    { scale, bias, epsilon }: { scale: TracedTensor; bias: TracedTensor; epsilon: number },
  ): TracedTensor {
    const y = this.#addNode("LayerNormalization", [x, scale, bias], { epsilon: { float: epsilon } });
    return { ...y, outliers: scale.array && bias.array && findOutlierChannels(scale.array, bias.array) };
  }

  labelCrossEntropy(logits: TracedTensor, labels: TracedTensor): TracedTensor {
    const logProbabilities = this.#addNode("LogSoftmax", [logits], { axis: -1 });
    return this.mul(
      this.#addNode("GatherElements", [logProbabilities, this.reshape(labels, [-1, 1])], { axis: 1 }),
      -1,
    );
  }

  reshape(x: TracedTensor, shape: readonly number[]): TracedTensor {
    return { ...this.#addNode("Reshape", [x, this.#addIntegers(shape)]), rank: shape.length };
  }

  transpose(x: TracedTensor, order: readonly number[]): TracedTensor {
    return this.#addNode("Transpose", [x], { perm: order });
  }

  concat(parts: readonly TracedTensor[], axis: number): TracedTensor {
    return this.#addNode("Concat", parts, { axis });
  }

  slice(x: TracedTensor, axis: number, start: number, size: number): TracedTensor {
    return this.#addNode("Slice", [
      x,
      ...[start, start + size, axis].map((value) => this.#addIntegers([value])),
    ]);
  }

  shift(x: TracedTensor, offset: number): TracedTensor {
    const [before, after] = [Math.max(offset, 0), Math.max(-offset, 0)];
    const padded = this.#addNode("Pad", [x, this.#addIntegers([0, before, 0, 0, after, 0])]);
    const end = before > 0 ? -before : Number.MAX_SAFE_INTEGER;
    return this.#addNode("Slice", [padded, ...[after, end, 1].map((value) => this.#addIntegers([value]))]);
  }

  gather(rows: TracedTensor, indices: TracedTensor): TracedTensor {
    return { ...this.#addNode("Gather", [rows, indices]), rank: indices.rank + 1 };
  }

  biLstm(sequences: Sequences, weights: LstmWeights): TracedTensor {
    const { states } = this.#addLstm(sequences, weights);
    return this.reshape(this.transpose(states, [2, 0, 1, 3]), [0, 0, -1]);
  }

  biLstmFinal(sequences: Sequences, weights: LstmWeights): TracedTensor {
    return this.reshape(this.transpose(this.#addLstm(sequences, weights).final, [1, 0, 2]), [0, -1]);
  }

  dropout(x: TracedTensor): TracedTensor {
    return x;
  }

  #addLstm({ rows, indices, lengths }: Sequences, { units, input, recurrent, bias }: LstmWeights) {
    // The LSTM operator expects [directions, gates × units, width]. Constant folding does this at load time.
    const groupByDirection = (weight: Tensor, order: number[], shape: number[]) =>
      this.reshape(this.transpose(this.reshape(weight as TracedTensor, shape), order), [2, 4 * units, -1]);
    const biases = this.reshape(groupByDirection(bias, [1, 0, 2], [4, 2, units]), [2, -1]);
    const inputs = [
      this.gather(rows as TracedTensor, this.transpose(indices as TracedTensor, [1, 0])),
      groupByDirection(input, [2, 1, 3, 0], [-1, 4, 2, units]),
      groupByDirection(recurrent, [1, 0, 3, 2], [4, 2, units, units]),
      this.concat([biases, this.mul(biases, 0)], 1),
      lengths as TracedTensor,
    ];
    const { name } = this.#addNode("LSTM", inputs, { direction: "bidirectional", hidden_size: units });
    this.nodes.at(-1)!.output!.push(`${name}:final`);
    return { states: { name, rank: 4 }, final: { name: `${name}:final`, rank: 3 } };
  }

  /** Multiplies the outlier channels in float32 and the others in int8. */
  #multiplyMixedPrecision(x: TracedTensor, name: string, matrix: FloatArray): TracedTensor {
    const { outliers } = x;
    if (!outliers) return this.#multiplyInt8(x, name, matrix);
    const inlierMatrix = { shape: matrix.shape, data: matrix.data.slice() };
    const rows = unstackRows(inlierMatrix);
    const outlierMatrix = this.#addArray(
      `${name}:outliers`,
      stackRows(
        outliers.map((channel) => rows[channel]),
        matrix.shape[1],
      ),
    );
    for (const channel of outliers) rows[channel].fill(0);
    const inlierMask = Float32Array.from(rows, (_, channel) => Number(!outliers.includes(channel)));
    const masked = this.mul(
      x,
      this.#addArray(`${x.name}:others`, { shape: [inlierMask.length], data: inlierMask }),
    );
    const outlierInputs = this.#addNode("Gather", [x, this.#addIntegers(outliers)], { axis: -1 });
    return this.add(
      this.#multiplyInt8(masked, name, inlierMatrix),
      this.matMul(outlierInputs, outlierMatrix),
    );
  }

  /** Each input row has its own quantisation scale, so that its result is independent of the batch. */
  #multiplyInt8(x: TracedTensor, name: string, array: FloatArray): TracedTensor {
    const { bytes, scales } = quantiseColumns(array);
    const dims = [...array.shape];
    const matrix = this.#addInitializer({
      name: `${name}:int8`,
      dims,
      dataType: DataType.INT8,
      rawData: viewBytes(bytes),
    });
    const zeroPoint = this.#addInitializer({
      name: "zero",
      dims: [],
      dataType: DataType.UINT8,
      int32Data: [INPUT_ZERO_POINT],
    });
    const inputScale = this.#addScalar(1 / MAX_QUANTISED_INPUT);
    const maxMagnitudes = this.add(this.max(this.abs(x), -1), MAGNITUDE_EPSILON);
    const quantised = this.#addNode("QuantizeLinear", [this.div(x, maxMagnitudes), inputScale, zeroPoint]);
    const product = this.#addNode("MatMulIntegerToFloat", [
      quantised,
      matrix,
      inputScale,
      this.#addArray(`${name}:scales`, scales),
      zeroPoint,
    ]);
    this.nodes.at(-1)!.domain = RUNTIME_DOMAIN;
    return this.mul(product, maxMagnitudes);
  }

  #createBinaryOp(type: string) {
    return (a: TracedTensor, b: TracedTensor | number) =>
      this.#addNode(type, [a, typeof b === "number" ? this.#addScalar(b) : b]);
  }

  #addNode(opType: string, inputs: readonly TracedTensor[], attributes: Attributes = {}): TracedTensor {
    const name = `${opType}:${this.nodes.length}`;
    const input = inputs.map((tensor) => tensor.name);
    this.nodes.push({
      opType,
      input,
      output: [name],
      attribute: Object.entries(attributes).map(encodeAttribute),
    });
    return { name, rank: Math.max(...inputs.map((tensor) => tensor.rank)) };
  }

  #addArray(name: string, array: NdArray): TracedTensor {
    const dataType = array.data instanceof Int32Array ? DataType.INT32 : DataType.FLOAT;
    return {
      ...this.#addInitializer({ name, dims: [...array.shape], dataType, rawData: viewBytes(array.data) }),
      array,
    };
  }

  #addScalar(value: number): TracedTensor {
    return this.#addInitializer({
      name: `float:${value}`,
      dims: [],
      dataType: DataType.FLOAT,
      floatData: [value],
    });
  }

  #addIntegers(values: readonly number[]): TracedTensor {
    const name = `integers:${values.join()}`;
    return this.#addInitializer({
      name,
      dims: [values.length],
      dataType: DataType.INT64,
      int64Data: [...values],
    });
  }

  #addInitializer(tensor: proto.onnx.ITensorProto & { name: string; dims: number[] }): TracedTensor {
    this.constants.set(tensor.name, tensor);
    return { name: tensor.name, rank: tensor.dims.length };
  }
}
