import { describe, expect, it } from "vitest";
import { applyConvolution, createLstmWeights, applyMultiHeadAttention } from "../layers.ts";
import { exportOnnx, initialWeights } from "../onnx/export.ts";
import { openOnnx } from "../onnx/session.ts";
import { createFloatArray } from "../ops.ts";
import { Random } from "../random.ts";
import { countLiveTensors } from "./kernels.ts";
import { Learner } from "./learner.ts";

const inputs = {
  ids: { shape: [3, 4], data: Int32Array.of(0, 1, 2, 1, 4, 3, 0, 0, 2, 0, 0, 0) },
  lengths: { shape: [3], data: Int32Array.of(4, 2, 1) },
  mask: { shape: [3, 4, 1], data: Float32Array.of(1, 1, 1, 1, 1, 1, 0, 0, 1, 0, 0, 0) },
};
const specs = {
  ids: { type: "int", shape: ["batch", "length"] },
  lengths: { type: "int", shape: ["batch"] },
  mask: { type: "float", shape: ["batch", "length", 1] },
};

const createLstmArguments = (ops, parameter, { ids, lengths }) => [
  { rows: parameter(5, 3), indices: ids, lengths },
  createLstmWeights(ops, "lstm", { from: 3, units: 2 }),
];

const CASES = {
  "add and sub, broadcast": (ops, parameter) =>
    ops.sub(ops.add(parameter(2, 3, 4), parameter(3, 1)), parameter(4)),
  "mul and div, broadcast": (ops, parameter) =>
    ops.div(ops.mul(parameter(2, 1, 4), parameter(3, 1)), ops.add(ops.sigmoid(parameter(2, 3, 1)), 1)),
  "a tensor used several times": (ops, parameter) => {
    const x = parameter(2, 3);
    const doubled = ops.add(x, x);
    return ops.add(ops.mul(doubled, doubled), ops.add(doubled, x));
  },
  "relu and tanh": (ops, parameter) => ops.tanh(ops.relu(parameter(3, 4))),
  "sqrt and log": (ops, parameter) => ops.log(ops.sqrt(ops.add(ops.sigmoid(parameter(3, 4)), 0.5))),
  gelu: (ops, parameter) => ops.gelu(ops.mul(parameter(3, 4), 2)),
  layerNorm: (ops, parameter) =>
    ops.layerNorm(parameter(2, 3, 4), { scale: parameter(4), bias: parameter(4), epsilon: 0.01 }),
  labelCrossEntropy: (ops, parameter, { lengths }) => ops.labelCrossEntropy(parameter(3, 5), lengths),
  constant: (ops, parameter) => ops.mul(parameter(3, 4, 2), ops.constant(inputs.mask)),
  linear: (ops, parameter) => ops.linear(parameter(2, 3, 4), parameter(4, 5), parameter(5)),
  "matMul and rowProducts": (ops, parameter) =>
    ops.rowProducts(ops.matMul(parameter(2, 3, 4), parameter(2, 4, 5)), parameter(2, 6, 5)),
  "sum and max": (ops, parameter) => ops.max(ops.sum(parameter(2, 3, 4), 1), -1),
  average: (ops, parameter) => ops.average(parameter(2, 3, 4), -2),
  softmax: (ops, parameter) => ops.softmax(parameter(2, 3, 4)),
  normalise: (ops, parameter) => ops.normalise(parameter(3, 4), 2),
  "reshape and transpose": (ops, parameter) =>
    ops.reshape(ops.transpose(parameter(2, 3, 4), [1, 2, 0]), [0, -1]),
  concat: (ops, parameter) => ops.concat([parameter(2, 3), parameter(2, 1), parameter(2, 2)], -1),
  gather: (ops, parameter, { ids }) => ops.gather(parameter(5, 3), ids),
  shift: (ops, parameter) =>
    ops.concat(
      [1, -2, 4].map((offset) => ops.shift(parameter(2, 3, 2), offset)),
      2,
    ),
  convolution: (ops, parameter) =>
    applyConvolution(ops, "conv", parameter(2, 4, 3), { from: 3, to: 2, window: 3 }),
  attention: (ops, parameter) =>
    applyMultiHeadAttention(ops, "attention", parameter(2, 3, 4), {
      width: 4,
      heads: 2,
      bias: parameter(2, 1, 1, 3),
    }),
  biLstm: (ops, parameter, tensors) =>
    ops.mul(ops.biLstm(...createLstmArguments(ops, parameter, tensors)), tensors.mask),
  biLstmFinal: (ops, parameter, tensors) => ops.biLstmFinal(...createLstmArguments(ops, parameter, tensors)),
};

describe.each(Object.entries(CASES))("%s", (_, build) => {
  const network = {
    inputs: specs,
    forward(ops, tensors) {
      let count = 0;
      return build(ops, (...shape) => ops.parameter(`p${count++}`, shape, { deviation: 1 }), tensors);
    },
  };
  const weights = initialWeights(network, 1);
  const random = new Random("weights");
  for (const { data } of weights.values())
    data.forEach((_, index) => (data[index] = random.nextNormal() * 0.8));
  const runOnnx = async () => (await openOnnx(exportOnnx(network, weights)))(inputs);

  it("gives the same output on TensorFlow and ONNX Runtime", async () => {
    const learner = new Learner(network, weights);
    const [executed, traced] = [await learner.predict(inputs), await runOnnx()];
    learner.dispose();
    expect(executed.shape).toEqual(traced.shape);
    executed.data.forEach((value, index) => expect(value).toBeCloseTo(traced.data[index], 4));
  });

  it("has the gradient that finite differences of the ONNX model give, and leaks no tensor", async () => {
    const outputGradient = createFloatArray(...(await runOnnx()).shape);
    outputGradient.data.forEach((_, index) => (outputGradient.data[index] = random.nextNormal()));
    const computeOnnxLoss = async () =>
      (await runOnnx()).data.reduce((sum, y, index) => sum + y * outputGradient.data[index], 0) /
      outputGradient.data.length;

    const initialTensorCount = countLiveTensors();
    const learner = new Learner(network, weights);
    const { gradients } = learner.differentiate({
      inputs,
      loss: (ops, y) => ops.mean(ops.mul(y, ops.constant(outputGradient))),
    });
    learner.dispose();
    expect(countLiveTensors()).toBe(initialTensorCount);

    for (const [name, { data }] of weights) {
      const original = data.slice();
      const direction = data.map(() => random.nextNormal());
      const computePerturbedLoss = (distance) => {
        data.forEach((_, index) => (data[index] = original[index] + distance * direction[index]));
        return computeOnnxLoss();
      };
      const expected = ((await computePerturbedLoss(1e-3)) - (await computePerturbedLoss(-1e-3))) / 2e-3;
      data.set(original);
      const actual = gradients
        .get(name)
        .data.reduce((sum, value, index) => sum + value * direction[index], 0);
      expect(Math.abs(actual - expected), `${name}`).toBeLessThan(2e-4 + 2e-3 * Math.abs(expected));
    }
  });
});

describe("dropout", () => {
  it("zeroes a fraction of the values in training and rescales the rest, and is otherwise the identity", async () => {
    const network = {
      inputs: {},
      forward: (ops) => ops.dropout(ops.parameter("x", [20_000], { fill: 1 }), 0.25),
    };
    const learner = new Learner(network, initialWeights(network, 1));
    expect(new Set((await learner.predict({})).data)).toEqual(new Set([1]));
    const computeMoment = (power) =>
      learner.step(
        { inputs: {}, loss: (ops, y) => ops.mean(power === 1 ? y : ops.mul(y, y)) },
        { step: 1, learningRate: 0, random: new Random(power) },
      );
    expect(computeMoment(1)).toBeCloseTo(1, 1);
    expect(computeMoment(2)).toBeCloseTo(1 / 0.75, 1);
    learner.dispose();
  });
});

it("predicts named outputs as ONNX Runtime does, and differentiates a loss of several", async () => {
  const outputs = ["square", "triple"];
  const network = {
    inputs: {},
    outputs,
    forward(ops) {
      const x = ops.parameter("x", [1], { fill: 2 });
      return { square: ops.mul(x, x), triple: ops.mul(x, 3) };
    },
  };
  const weights = initialWeights(network, 1);
  const expected = {
    square: { shape: [1], data: Float32Array.of(4) },
    triple: { shape: [1], data: Float32Array.of(6) },
  };
  using learner = new Learner(network, weights);
  expect(await learner.predict({})).toEqual(expected);
  expect(await (await openOnnx(exportOnnx(network, weights), { outputs }))({})).toEqual(expected);
  const { gradients } = learner.differentiate({
    inputs: {},
    loss: (ops, { square, triple }) => ops.add(square, triple),
  });
  expect([...gradients.get("x").data]).toEqual([7]);
});
