import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { initialWeights } from "../onnx/export.ts";
import { createFloatArray } from "../ops.ts";
import { Random } from "../random.ts";
import { computeCrfLoss, decodeViterbi } from "./crf.ts";
import { createEagerNetwork } from "./eager.ts";
import { computeFinalLstmStates } from "./forward-lstm.ts";
import { applyGridConvolutions, applyGridMaxPooling } from "./grid-layers.ts";
import { applyKMaxPooling } from "./k-max-pool.ts";
import { countLiveTensors } from "./kernels.ts";
import { Learner } from "./learner.ts";
import { trainStage } from "./training-loop.ts";

const createIntegers = (...values) => ({ shape: [values.length], data: Int32Array.from(values) });
const createRange = (length) => [...Array(length).keys()];
const sumValues = (values) => values.reduce((total, value) => total + value, 0);

function createRandomArray(random, ...shape) {
  const array = createFloatArray(...shape);
  array.data.forEach((_, index) => (array.data[index] = random.nextNormal()));
  return array;
}

/** Creates a network from `build(ops, parameter)`, where each `parameter(...shape)` is a new random parameter. */
function createTestNetwork(build) {
  const network = createEagerNetwork({}, (ops) => {
    let count = 0;
    return build(ops, (...shape) => ops.parameter(`p${count++}`, shape, { fill: 0 }));
  });
  const random = new Random("weights");
  const weights = new Map(
    [...initialWeights(network, 1)].map(([name, { shape }]) => [name, createRandomArray(random, ...shape)]),
  );
  const withLearner = async (use) => {
    const learner = new Learner(network, weights);
    const result = await use(learner);
    learner.dispose();
    return result;
  };
  return { weights, withLearner, predict: () => withLearner((learner) => learner.predict({})) };
}

function expectClose(actual, expected) {
  expect(actual).toHaveLength(expected.length);
  expected.forEach((value, index) => expect(actual[index]).toBeCloseTo(value, 4));
}

const PATHS = [[2, 0, 0, 1], [1], [0, 2]];
const SEQUENCES = [[3], [0, 1, 2], [1, 1], [2, 0, 3]];
const CASES = {
  computeCrfLoss: (ops, parameter) => computeCrfLoss(ops, parameter(3, 4, 3), parameter(4, 4), PATHS),
  applyKMaxPooling: (ops, parameter) =>
    applyKMaxPooling(ops, parameter(3, 5, 2), { lengths: [5, 3], kept: [3, 2] }),
  applyGridConvolutions: (ops, parameter) => {
    const x = parameter(2, 3, 4, 2);
    return applyGridConvolutions(ops, x)("conv", x, 3);
  },
  applyGridMaxPooling: (ops, parameter) => applyGridMaxPooling(ops, parameter(2, 4, 2, 3)),
  computeFinalLstmStates: (ops, parameter) =>
    computeFinalLstmStates(ops, "lstm", { rows: parameter(4, 3), sequences: SEQUENCES, units: 2 }),
};

it.each(Object.keys(CASES))(
  "%s has the gradient that finite differences give, and leaks no tensor",
  async (name) => {
    const before = countLiveTensors();
    const { weights, withLearner, predict } = createTestNetwork(CASES[name]);
    const random = new Random(name);
    const outputGradient = createRandomArray(random, ...(await predict()).shape);
    const loss = (ops, y) => ops.mean(ops.mul(y, ops.constant(outputGradient)));
    const { gradients } = await withLearner((learner) => learner.differentiate({ inputs: {}, loss }));
    for (const [key, { shape, data }] of weights) {
      const direction = createRandomArray(random, ...shape).data;
      const computePerturbedLoss = async (distance) => {
        weights.set(key, { shape, data: data.map((value, index) => value + distance * direction[index]) });
        return (
          sumValues((await predict()).data.map((y, index) => y * outputGradient.data[index])) /
          outputGradient.data.length
        );
      };
      const expected = ((await computePerturbedLoss(2e-3)) - (await computePerturbedLoss(-2e-3))) / 4e-3;
      weights.set(key, { shape, data });
      const actual = sumValues(gradients.get(key).data.map((value, index) => value * direction[index]));
      expect(Math.abs(actual - expected), `${key}`).toBeLessThan(2e-4 + 5e-3 * Math.abs(expected));
    }
    expect(countLiveTensors()).toBe(before);
  },
);

describe("the CRF", () => {
  const listAllPaths = (length, tags) =>
    length === 0
      ? [[]]
      : listAllPaths(length - 1, tags).flatMap((path) => createRange(tags).map((tag) => [...path, tag]));
  const computePathScore = (path, emissions, { shape: [stateCount], data }) => {
    const states = [stateCount - 1, ...path, stateCount - 1];
    return (
      sumValues(path.map((tag, index) => emissions[index * (stateCount - 1) + tag])) +
      sumValues(states.slice(1).map((tag, index) => data[states[index] * stateCount + tag]))
    );
  };

  it.each([1, 30])(
    "has the likelihood that summing over every path gives, with scores of about %d",
    async (scale) => {
      const { weights, predict } = createTestNetwork(CASES.computeCrfLoss);
      for (const { data } of weights.values()) data.forEach((_, index) => (data[index] *= scale));
      const losses = PATHS.map((path, row) => {
        const scorePath = (tags) =>
          computePathScore(tags, weights.get("p0").data.subarray(row * 12), weights.get("p1"));
        return Math.log(
          sumValues(
            listAllPaths(path.length, 3).map((other) => Math.exp(scorePath(other) - scorePath(path))),
          ),
        );
      });
      expect((await predict()).data[0] / sumValues(losses)).toBeCloseTo(1, 5);
    },
  );

  it("decodes the same path as an exhaustive search", () => {
    const random = new Random("viterbi");
    for (let trial = 0; trial < 200; trial++) {
      const [length, tags] = [random.nextInteger(6), 1 + random.nextInteger(4)];
      const [emissions, transitions] = [
        createRandomArray(random, length, tags).data,
        createRandomArray(random, tags + 1, tags + 1),
      ];
      const scorePath = (path) => computePathScore(path, emissions, transitions);
      expect(decodeViterbi(emissions, transitions)).toEqual(
        listAllPaths(length, tags).sort((a, b) => scorePath(b) - scorePath(a))[0],
      );
    }
  });
});

it("k-max pools in order, within each length, and breaks ties by position", async () => {
  const series = { shape: [1, 5, 2], data: Float32Array.of(3, -2, 1, -1, 5, -2, 2, 9, 4, 9) };
  const { predict } = createTestNetwork((ops) =>
    applyKMaxPooling(ops, ops.constant(series), { lengths: [5, 3], kept: [3, 2] }),
  );
  expect([...(await predict()).data]).toEqual([3, -2, 5, -1, 4, 0]);
});

it("convolves and pools grids as plain loops do", async () => {
  const listCoordinates = (...shape) =>
    shape.reduce(
      (prefixes, size) =>
        prefixes.flatMap((coordinates) => createRange(size).map((index) => [...coordinates, index])),
      [[]],
    );
  const createAccessor =
    ({ shape, data }) =>
    (...coordinates) =>
      coordinates.every((index, axis) => index >= 0 && index < shape[axis])
        ? data[coordinates.reduce((flat, index, axis) => flat * shape[axis] + index)]
        : 0;

  const { weights, predict } = createTestNetwork(CASES.applyGridConvolutions);
  const [x, weight, bias] = ["p0", "conv.weight", "conv.bias"].map((name) =>
    createAccessor(weights.get(name)),
  );
  expectClose(
    (await predict()).data,
    listCoordinates(2, 3, 4, 3).map(
      ([b, i, j, to]) =>
        bias(to) +
        sumValues(
          listCoordinates(3, 3, 2).map(
            ([di, dj, from]) => x(b, i + di - 1, j + dj - 1, from) * weight(from, (di * 3 + dj) * 3 + to),
          ),
        ),
    ),
  );

  const pool = createTestNetwork(CASES.applyGridMaxPooling);
  const grid = createAccessor(pool.weights.get("p0"));
  expectClose(
    (await pool.predict()).data,
    listCoordinates(2, 2, 1, 3).map(([b, i, j, c]) =>
      Math.max(...listCoordinates(2, 2).map(([di, dj]) => grid(b, 2 * i + di, 2 * j + dj, c))),
    ),
  );
});

it("ends each sequence in the state that the LSTM's equations give", async () => {
  const { weights, predict } = createTestNetwork(CASES.computeFinalLstmStates);
  const [rows, input, bias, recurrent] = ["p0", "lstm.input.weight", "lstm.input.bias", "lstm.recurrent"].map(
    (name) => weights.get(name).data,
  );
  const sigmoid = (x) => 1 / (1 + Math.exp(-x));
  const computeFinalState = (sequence) => {
    let [hidden, cell] = [
      [0, 0],
      [0, 0],
    ];
    for (const row of sequence) {
      const gates = createRange(8).map(
        (to) =>
          bias[to] +
          sumValues(createRange(3).map((index) => rows[row * 3 + index] * input[index * 8 + to])) +
          sumValues(hidden.map((h, index) => h * recurrent[index * 8 + to])),
      );
      cell = cell.map(
        (c, index) => sigmoid(gates[index]) * Math.tanh(gates[6 + index]) + sigmoid(gates[4 + index]) * c,
      );
      hidden = cell.map((c, index) => sigmoid(gates[2 + index]) * Math.tanh(c));
    }
    return hidden;
  };
  expectClose((await predict()).data, SEQUENCES.flatMap(computeFinalState));
});

describe("a parameter read by rows", () => {
  const sparseNetwork = createEagerNetwork({ rows: createIntegers(0) }, (ops, { rows }) =>
    ops.gatherParameterRows("table", [6, 2], { deviation: 1 }, rows),
  );
  const createBatch = (rows) => ({
    inputs: { rows: createIntegers(...rows) },
    loss: (ops, y) => ops.mean(ops.mul(y, y)),
  });

  it("updates the selected rows as dense Adam does, and no other row or moment", () => {
    const denseNetwork = createEagerNetwork({ rows: createIntegers(0) }, (ops, { rows }) =>
      ops.gather(ops.parameter("table", [6, 2], { deviation: 1 }), rows),
    );
    const [lazy, plain] = [sparseNetwork, denseNetwork].map(
      (network) => new Learner(network, initialWeights(network, 1)),
    );
    const takeStep = (learner, step, rows) =>
      learner.step(createBatch(rows), { step, learningRate: 0.1, random: new Random(step) });
    for (const step of [1, 2, 3])
      expect(takeStep(lazy, step, [4, 1])).toBeCloseTo(takeStep(plain, step, [4, 1]), 6);
    const before = lazy.getState();
    for (const [name, { data }] of plain.getState()) expectClose(before.get(name).data, data);

    takeStep(lazy, 4, [1]);
    for (const [name, { data }] of lazy.getState())
      expect(createRange(12).filter((index) => data[index] !== before.get(name).data[index])).toEqual([2, 3]);
    for (const learner of [lazy, plain]) learner.dispose();
  });

  it("has the same values after training is resumed", async () => {
    const checkpoints = mkdtempSync(join(tmpdir(), "xinci-rows-"));
    onTestFinished(() => rmSync(checkpoints, { recursive: true }));
    const stage = {
      name: "rows",
      network: sparseNetwork,
      examples: createRange(6),
      getSequenceLength: () => 1,
      collateBatch: createBatch,
      epochs: 3,
      batchSize: 2,
      learningRate: 0.1,
    };
    const throwAtStep5 = ({ step }) => {
      if (step === 5) throw new Error("stopped");
    };
    await expect(
      trainStage(stage, { checkpoints, checkpointSeconds: 0, onEvent: throwAtStep5 }),
    ).rejects.toThrow("stopped");
    expect(await trainStage(stage, { checkpoints })).toEqual(await trainStage(stage));
  });
});
