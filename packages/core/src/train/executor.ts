import {
  NORM_EPSILON,
  type LstmWeights,
  type NdArray,
  type Ops,
  type Sequences,
  type Tensor,
} from "../ops.ts";
import type { Random } from "../random.ts";
import { FLOAT, type Handle, type Kernels } from "./kernels.ts";
import { runBiLstm } from "./lstm.ts";
import { Tape } from "./tape.ts";

/** The operations that a loss may use. */
export interface LossOps extends Ops {
  /** The mean of every element. */
  mean(x: Tensor): Tensor;
}

type PartialDerivative = (gradient: Handle, operands: { a: Handle; b: Handle; result: Handle }) => Handle;

interface ExecutorOptions {
  readParameter(name: string): Handle;
  /** The source of dropout masks. Absent outside training. */
  random?: Random;
}

/** Runs a network on TensorFlow's kernels, and records each operation on a gradient tape. */
export class Executor implements LossOps {
  readonly tape = new Tape();
  readonly parameters = new Map<string, Handle>();
  readonly kernels: Kernels;
  readonly #options: ExecutorOptions;
  /** An input that several layers read is flattened, and so rounded to bfloat16, only once. */
  readonly #flattenedInputs = new Map<Handle, Handle>();

  constructor(kernels: Kernels, options: ExecutorOptions) {
    this.kernels = kernels;
    this.#options = options;
  }

  parameter(name: string): Handle {
    let handle = this.parameters.get(name);
    if (!handle) {
      this.parameters.set(name, (handle = this.#options.readParameter(name)));
      this.tape.watch(handle);
    }
    return handle;
  }

  constant(array: NdArray): Handle {
    return this.kernels.upload(array);
  }

  add = this.#createBinaryOp("AddV2", [(gradient) => gradient, (gradient) => gradient]);
  sub = this.#createBinaryOp("Sub", [(gradient) => gradient, (gradient) => this.#run("Neg", gradient)]);
  mul = this.#createBinaryOp("Mul", [
    (gradient, { b }) => this.#run("Mul", gradient, b),
    (gradient, { a }) => this.#run("Mul", gradient, a),
  ]);
  div = this.#createBinaryOp("RealDiv", [
    (gradient, { b }) => this.#run("RealDiv", gradient, b),
    (gradient, { b, result }) =>
      this.#run("Mul", gradient, this.#run("RealDiv", result, this.#run("Neg", b))),
  ]);

  relu = this.#createUnaryOp("Relu", (gradient, y) => this.#run("ReluGrad", gradient, y));
  tanh = this.#createUnaryOp("Tanh", (gradient, y) => this.#run("TanhGrad", y, gradient));
  sigmoid = this.#createUnaryOp("Sigmoid", (gradient, y) => this.#run("SigmoidGrad", y, gradient));
  sqrt = this.#createUnaryOp("Sqrt", (gradient, y) => this.#run("SqrtGrad", y, gradient));
  log = this.#createUnaryOp("Log", (gradient, _, x) => this.#run("RealDiv", gradient, x));
  exp = this.#createUnaryOp("Exp", (gradient, y) => this.#run("Mul", gradient, y));
  abs = this.#createUnaryOp("Abs", (gradient, _, x) => this.#run("Mul", gradient, this.#run("Sign", x)));

  softmax = this.#createUnaryOp("Softmax", (gradient, y) =>
    this.#run("Mul", y, this.#run("Sub", gradient, this.kernels.sum(this.#run("Mul", gradient, y), [-1]))),
  );

  gelu(x: Handle): Handle {
    const kernels = this.kernels;
    const scaleTensor = (tensor: Handle, factor: number) =>
      this.#run("Mul", tensor, kernels.getScalar(factor));
    const [y, cdf] = kernels.runInScope(() => {
      const probability = this.#run(
        "AddV2",
        scaleTensor(this.#run("Erf", scaleTensor(x, Math.SQRT1_2)), 0.5),
        kernels.getScalar(0.5),
      );
      return [this.#run("Mul", x, probability), probability];
    });
    return this.tape.record(y, [x], (gradient) => {
      const density = this.#run("Exp", scaleTensor(this.#run("Square", x), -0.5));
      const densityTerm = scaleTensor(this.#run("Mul", x, density), 1 / Math.sqrt(2 * Math.PI));
      return [this.#run("Mul", gradient, this.#run("AddV2", cdf, densityTerm))];
    });
  }

  linear(x: Handle, weight: Handle, bias?: Handle): Handle {
    if (!this.#flattenedInputs.has(x)) this.#flattenedInputs.set(x, this.reshape(x, [-1, weight.shape[0]]));
    let rows = this.matMul(this.#flattenedInputs.get(x)!, weight);
    if (bias) {
      rows = this.tape.record(this.#run("BiasAdd", rows, bias), [rows, bias], (gradient) => [
        gradient,
        this.#run("BiasAddGrad", gradient),
      ]);
    }
    return this.reshape(rows, x.shape.with(-1, weight.shape[1]));
  }

  matMul(a: Handle, b: Handle): Handle {
    return this.tape.record(
      this.kernels.multiplyMatrices(a, b, false, false),
      [a, b],
      (gradient, requiresGradient) => [
        requiresGradient[0] ? this.kernels.multiplyMatrices(gradient, b, false, true) : undefined,
        requiresGradient[1] ? this.kernels.multiplyMatrices(a, gradient, true, false) : undefined,
      ],
    );
  }

  rowProducts(a: Handle, b: Handle): Handle {
    return this.tape.record(
      this.kernels.multiplyMatrices(a, b, false, true),
      [a, b],
      (gradient, requiresGradient) => [
        requiresGradient[0] ? this.kernels.multiplyMatrices(gradient, b, false, false) : undefined,
        requiresGradient[1] ? this.kernels.multiplyMatrices(gradient, a, true, false) : undefined,
      ],
    );
  }

  sum(x: Handle, axis: number): Handle {
    return this.tape.record(this.kernels.sum(x, [axis]), [x], (gradient) => [
      this.#run("BroadcastTo", gradient, this.kernels.getIntegers(x.shape)),
    ]);
  }

  average(x: Handle, axis: number): Handle {
    return this.div(this.sum(x, axis), x.shape.at(axis)!);
  }

  max(x: Handle, axis: number): Handle {
    const kernels = this.kernels;
    const y = kernels.run("Max", [x, kernels.getIntegers([axis])], { keep_dims: true });
    return this.tape.record(y, [x], (gradient) => {
      const maxMask = kernels.run("Cast", [this.#run("Equal", x, y)], { DstT: { type: FLOAT } });
      return [this.#run("Mul", maxMask, this.#run("RealDiv", gradient, kernels.sum(maxMask, [axis])))];
    });
  }

  mean(x: Handle): Handle {
    return this.average(this.reshape(x, [-1]), 0);
  }

  normalise(x: Handle, norm = 1): Handle {
    const kernels = this.kernels;
    const [y, factor] = kernels.runInScope(() => {
      const squaredNorm = this.#run(
        "AddV2",
        kernels.sum(this.#run("Square", x), [-1]),
        kernels.getScalar(NORM_EPSILON),
      );
      const scale = this.#run("Mul", this.#run("Rsqrt", squaredNorm), kernels.getScalar(norm));
      return [this.#run("Mul", x, scale), scale];
    });
    return this.tape.record(y, [x], (gradient) => {
      const projection = this.#run(
        "Mul",
        kernels.sum(this.#run("Mul", gradient, y), [-1]),
        kernels.getScalar(norm ** -2),
      );
      return [this.#run("Mul", this.#run("Sub", gradient, this.#run("Mul", y, projection)), factor)];
    });
  }

  layerNorm(x: Handle, { scale, bias, epsilon }: { scale: Handle; bias: Handle; epsilon: number }): Handle {
    const kernels = this.kernels;
    const computeRowMeans = (rows: Handle) =>
      kernels.run("Mean", [rows, kernels.getIntegers([-1])], { keep_dims: true });
    const subtractMean = (rows: Handle) => this.#run("Sub", rows, computeRowMeans(rows));
    const [y, standardised, factor] = kernels.runInScope(() => {
      const centred = subtractMean(x);
      const variance = computeRowMeans(this.#run("Square", centred));
      const inverseDeviation = this.#run("Rsqrt", this.#run("AddV2", variance, kernels.getScalar(epsilon)));
      const normalised = this.#run("Mul", centred, inverseDeviation);
      return [this.#run("AddV2", this.#run("Mul", normalised, scale), bias), normalised, inverseDeviation];
    });
    return this.tape.record(y, [x, scale, bias], (gradient) => {
      const scaled = this.#run("Mul", gradient, scale);
      const projection = this.#run(
        "Mul",
        standardised,
        computeRowMeans(this.#run("Mul", scaled, standardised)),
      );
      return [
        this.#run("Mul", this.#run("Sub", subtractMean(scaled), projection), factor),
        this.#unbroadcast(this.#run("Mul", gradient, standardised), scale.shape),
        this.#unbroadcast(gradient, bias.shape),
      ];
    });
  }

  reshape(x: Handle, shape: readonly number[]): Handle {
    const sizes = shape.map((size, axis) => size || x.shape[axis]);
    return this.tape.record(this.kernels.reshape(x, sizes), [x], (gradient) => [
      this.kernels.reshape(gradient, x.shape),
    ]);
  }

  transpose(x: Handle, order: readonly number[]): Handle {
    const permute = (tensor: Handle, axes: readonly number[]) =>
      this.#run("Transpose", tensor, this.kernels.getIntegers(axes));
    const inverseOrder = order.map((_, axis) => order.indexOf(axis));
    return this.tape.record(permute(x, order), [x], (gradient) => [permute(gradient, inverseOrder)]);
  }

  concat(parts: readonly Handle[], axis: number): Handle {
    const kernels = this.kernels;
    return this.tape.record(kernels.concat(parts, axis), parts, (gradient, requiresGradient) => {
      let end = 0;
      return parts.map(({ shape }, index) => {
        const begin = shape.map(() => 0).with(axis, end);
        end += shape.at(axis)!;
        return requiresGradient[index] ? kernels.slice(gradient, begin, shape) : undefined;
      });
    });
  }

  slice(x: Handle, axis: number, start: number, size: number): Handle {
    const kernels = this.kernels;
    const y = kernels.slice(x, x.shape.map(() => 0).with(axis, start), x.shape.with(axis, size));
    return this.tape.record(y, [x], (gradient) => {
      const paddings = x.shape.map(() => [0, 0]).with(axis, [start, x.shape.at(axis)! - start - size]);
      return [
        this.#run(
          "Pad",
          gradient,
          kernels.upload({ shape: [paddings.length, 2], data: Int32Array.from(paddings.flat()) }),
        ),
      ];
    });
  }

  shift(x: Handle, offset: number): Handle {
    if (offset === 0) return x;
    const kernels = this.kernels;
    const applyShift = (tensor: Handle, distance: number) =>
      kernels.runInScope(() => {
        const [before, after] = [Math.max(distance, 0), Math.max(-distance, 0)];
        const paddings = kernels.upload({ shape: [3, 2], data: Int32Array.of(0, 0, before, after, 0, 0) });
        return [kernels.slice(this.#run("Pad", tensor, paddings), [0, after, 0], x.shape)];
      })[0];
    return this.tape.record(applyShift(x, offset), [x], (gradient) => [applyShift(gradient, -offset)]);
  }

  gather(rows: Handle, indices: Handle): Handle {
    return this.tape.record(this.kernels.gather(rows, indices), [rows], (gradient) => [
      this.#run("UnsortedSegmentSum", gradient, indices, this.kernels.getInteger(rows.shape[0])),
    ]);
  }

  biLstm(sequences: Sequences, weights: LstmWeights): Handle {
    return this.#runLstm(sequences, weights, "states");
  }

  biLstmFinal(sequences: Sequences, weights: LstmWeights): Handle {
    return this.#runLstm(sequences, weights, "final");
  }

  dropout(x: Handle, rate: number): Handle {
    const { random } = this.#options;
    if (!random || rate === 0) return x;
    const kernels = this.kernels;
    const [mask] = kernels.runInScope(() => {
      const seed = kernels.getIntegers([random.nextInteger(2 ** 31), random.nextInteger(2 ** 31)]);
      const uniform = kernels.run("StatelessRandomUniform", [kernels.getIntegers(x.shape), seed], {
        dtype: { type: FLOAT },
      });
      const keepMask = this.#run("Floor", this.#run("AddV2", uniform, kernels.getScalar(1 - rate)));
      return [this.#run("Mul", keepMask, kernels.getScalar(1 / (1 - rate)))];
    });
    return this.mul(x, mask);
  }

  labelCrossEntropy(logits: Handle, labels: Handle): Handle {
    const [losses, logitGradients] = this.kernels.runMany(
      "SparseSoftmaxCrossEntropyWithLogits",
      [logits, labels],
      2,
    );
    return this.tape.record(this.kernels.reshape(losses, [-1, 1]), [logits], (gradient) => [
      this.#run("Mul", logitGradients, gradient),
    ]);
  }

  #run(kernel: string, ...inputs: Handle[]): Handle {
    return this.kernels.run(kernel, inputs);
  }

  #runLstm(sequences: Sequences, weights: LstmWeights, result: "states" | "final"): Handle {
    const { rows, indices, lengths } = sequences as Record<keyof Sequences, Handle>;
    const recurrent = weights.recurrent as Handle;
    const projected = this.linear(rows, weights.input as Handle, weights.bias as Handle);
    const { output, backward } = runBiLstm(this.kernels, { projected, recurrent, indices, lengths, result });
    return this.tape.record(output, [projected, recurrent], backward);
  }

  #createUnaryOp(kernel: string, backward: (gradient: Handle, y: Handle, x: Handle) => Handle) {
    return (x: Handle): Handle => {
      const y = this.#run(kernel, x);
      return this.tape.record(y, [x], (gradient) => [backward(gradient, y, x)]);
    };
  }

  #createBinaryOp(kernel: string, partials: [PartialDerivative, PartialDerivative]) {
    return (a: Handle, other: Handle | number): Handle => {
      const b = typeof other === "number" ? this.kernels.getScalar(other) : other;
      const result = this.#run(kernel, a, b);
      return this.tape.record(result, [a, b], (gradient, requiresGradient) =>
        [a, b].map(({ shape }, index) =>
          requiresGradient[index]
            ? this.#unbroadcast(partials[index](gradient, { a, b, result }), shape)
            : undefined,
        ),
      );
    };
  }

  /** Sums a gradient over the broadcast axes. */
  #unbroadcast(gradient: Handle, shape: readonly number[]): Handle {
    const addedAxisCount = gradient.shape.length - shape.length;
    const axes = [...gradient.shape.keys()].filter(
      (axis) => gradient.shape[axis] !== (shape[axis - addedAxisCount] ?? 1),
    );
    return this.kernels.reshape(axes.length > 0 ? this.kernels.sum(gradient, axes) : gradient, shape);
  }
}
