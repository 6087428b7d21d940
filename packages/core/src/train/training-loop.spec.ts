import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { encodeSafetensors } from "@xinci/io";
import { afterEach, beforeEach, expect, it } from "vitest";
import { dense } from "../layers.ts";
import { initialWeights } from "../onnx/export.ts";
import { Random } from "../random.ts";
import { loadCheckpoint } from "./checkpoint.ts";
import { countLiveTensors } from "./kernels.ts";
import { Learner } from "./learner.ts";
import { computeCosineInfoNceLoss } from "./losses.ts";
import { trainStage } from "./training-loop.ts";

let directory;
beforeEach(() => void (directory = mkdtempSync(join(tmpdir(), "xinci-"))));
afterEach(() => rmSync(directory, { recursive: true }));

/** Fits y = 3x − 1. */
function createLinearStage({ dropout = 0, ...overrides } = {}) {
  const network = {
    inputs: { x: { type: "float", shape: ["batch", 1] } },
    forward: (ops, { x }) => dense(ops, "line", ops.dropout(x, dropout), { from: 1, to: 1 }),
  };
  const createColumn = (values) => ({ shape: [values.length, 1], data: Float32Array.from(values) });
  return {
    name: "line",
    network,
    weights: initialWeights(network, 1),
    examples: Array.from({ length: 40 }, (_, index) => index / 20 - 1),
    getSequenceLength: () => 1,
    collateBatch: (xs) => ({
      inputs: { x: createColumn(xs) },
      loss(ops, y) {
        const error = ops.sub(y, ops.constant(createColumn(xs.map((x) => 3 * x - 1))));
        return ops.mean(ops.mul(error, error));
      },
    }),
    epochs: 30,
    batchSize: 8,
    learningRate: 0.2,
    ...overrides,
  };
}

const throwAtStep = (lastStep) => (event) => {
  if (event.kind === "step" && event.step === lastStep) throw new Error("killed");
};

it("fits a line, with a constant tensor count and no leak", async () => {
  const before = countLiveTensors();
  const counts = new Set();
  const weights = await trainStage(createLinearStage(), { onEvent: () => counts.add(countLiveTensors()) });
  expect(weights.get("line.weight").data[0]).toBeCloseTo(3, 2);
  expect(weights.get("line.bias").data[0]).toBeCloseTo(-1, 2);
  expect(counts.size).toBe(1);
  expect(countLiveTensors()).toBe(before);
});

it("takes Adam's steps, with the L2 penalty in the gradient", () => {
  const network = { inputs: {}, forward: (ops) => ops.parameter("w", [1], { fill: 1 }) };
  const learner = new Learner(network, initialWeights(network, 1));
  let [w, mean, variance] = [1, 0, 0];
  for (let step = 1; step <= 3; step++) {
    const loss = (ops, x) => ops.mean(ops.mul(ops.mul(x, x), 0.25));
    learner.step({ inputs: {}, loss }, { step, learningRate: 0.3, l2: 0.1, random: new Random(0) });
    const gradient = 0.5 * w + 0.2 * w;
    [mean, variance] = [0.9 * mean + 0.1 * gradient, 0.999 * variance + 0.001 * gradient ** 2];
    w -= (0.3 * mean) / (1 - 0.9 ** step) / Math.sqrt(variance / (1 - 0.999 ** step));
  }
  expect(learner.getWeights().get("w").data[0]).toBeCloseTo(w, 4);
  learner.dispose();
});

it("computes the cosine and contrastive losses of a worked example", () => {
  const network = { inputs: {}, forward: (ops) => ops.parameter("w", [1, 2], { fill: Math.SQRT1_2 }) };
  const learner = new Learner(network, initialWeights(network, 1));
  const createMatrix = (ops, rows) =>
    ops.constant({ shape: [rows.length, 2], data: Float32Array.from(rows.flat()) });
  const computeLoss = (loss) => learner.differentiate({ inputs: {}, loss }).loss;
  const createLoss = (weight) => (ops, y) =>
    computeCosineInfoNceLoss(ops, y, {
      candidates: createMatrix(ops, [
        [1, 0],
        [-1, 0],
      ]),
      rowCount: 1,
      temperature: 0.5,
      weight,
    });
  expect(computeLoss(createLoss(0))).toBeCloseTo(1 - Math.SQRT1_2, 5);
  expect(computeLoss(createLoss(3))).toBeCloseTo(
    1 - Math.SQRT1_2 + 3 * Math.log(1 + Math.exp(-2 * Math.SQRT2)),
    5,
  );
  learner.dispose();
});

it("resumes after a kill to exactly the same weights, and differs by seed", async () => {
  const validate = async (predict) =>
    -Math.abs((await predict({ x: { shape: [1, 1], data: Float32Array.of(1) } })).data[0] - 2);
  const createStage = () => createLinearStage({ dropout: 0.2, epochs: 6, validate });
  const expected = await trainStage(createStage());
  const run = { checkpoints: directory, checkpointSeconds: 0 };
  await expect(trainStage(createStage(), { ...run, onEvent: throwAtStep(13) })).rejects.toThrow("killed");
  const events = [];
  expect(await trainStage(createStage(), { ...run, onEvent: (event) => events.push(event) })).toEqual(
    expected,
  );
  expect(events[0]).toMatchObject({ kind: "resumed", step: 12 });
  expect(await trainStage(createStage(), { seed: 2 })).not.toEqual(expected);
});

it("stops early and returns the best epoch's weights", async () => {
  const scores = [1, 5, 2, 3, 9];
  const biases = [];
  const validate = async (predict) => {
    biases.push((await predict({ x: { shape: [1, 1], data: Float32Array.of(0) } })).data[0]);
    return scores[biases.length - 1];
  };
  const weights = await trainStage(createLinearStage({ validate }), { patience: 2 });
  expect(biases).toHaveLength(4);
  expect(weights.get("line.bias").data[0]).toBe(biases[1]);
});

it.each([
  [{ constantRate: true }, 1 + 1 + 1 + 1],
  [{ constantRate: true, warmUpSteps: 2 }, 0.5 + 1 + 1 + 1],
  [{ warmUpSteps: 2 }, 0.5 + 1 + 0.75 + 0.25],
])("follows the learning-rate schedule %o", async (schedule, expected) => {
  // With a constant gradient, each Adam step changes the weight by the learning rate.
  const network = { inputs: {}, forward: (ops) => ops.parameter("w", [1], { fill: 0 }) };
  const collateBatch = () => ({ inputs: {}, loss: (ops, w) => ops.mul(w, -1) });
  const weights = await trainStage(
    createLinearStage({ network, collateBatch, learningRate: 1, ...schedule }),
    { maxSteps: 4 },
  );
  expect(weights.get("w").data[0]).toBeCloseTo(expected, 3);
});

it("runs every epoch and returns the final weights without earlyStopping, unless patience is given", async () => {
  let epochCount = 0;
  const stage = createLinearStage({ epochs: 8, earlyStopping: false, validate: async () => -++epochCount });
  expect(await trainStage(stage)).toEqual(await trainStage(createLinearStage({ epochs: 8 })));
  expect(epochCount).toBe(8);
  await trainStage(stage, { patience: 2 });
  expect(epochCount).toBe(8 + 3);
});

it.each([
  [undefined, 1],
  [Infinity, 5],
])("with maxGradientNorm %s, passes a gradient of 5 to Adam as %d", async (maxGradientNorm, expected) => {
  const network = { inputs: {}, forward: (ops) => ops.parameter("w", [1], { fill: 1 }) };
  const collateBatch = () => ({ inputs: {}, loss: (ops, w) => ops.mul(w, 5) });
  await trainStage(createLinearStage({ network, collateBatch, maxGradientNorm }), {
    maxSteps: 1,
    checkpoints: directory,
  });
  const { state } = await loadCheckpoint(join(directory, "line.safetensors"));
  expect(state.get("adam.mean/w").data[0]).toBeCloseTo(0.1 * expected, 5);
});

it.each([
  [{ epochs: 2 }, 10],
  [{ maxSteps: 7 }, 7],
])("applies the options %o", async (run, steps) => {
  const events = [];
  await trainStage(createLinearStage(), { ...run, onEvent: (event) => events.push(event) });
  expect(events).toHaveLength(steps);
});

it("stops at a NaN loss and keeps the last valid checkpoint", async () => {
  const { collateBatch } = createLinearStage();
  let step = 0;
  const stage = createLinearStage({ collateBatch: (xs) => collateBatch(++step === 8 ? [NaN] : xs) });
  await expect(trainStage(stage, { checkpoints: directory })).rejects.toThrow(
    /NaN at step 8.*line\.safetensors/,
  );
  const { progress, state } = await loadCheckpoint(join(directory, "line.safetensors"));
  expect(progress.step).toBe(5);
  expect([...state.values()].every(({ data }) => data.every(Number.isFinite))).toBe(true);
});

it("rejects a truncated or newer checkpoint", async () => {
  const path = join(directory, "line.safetensors");
  await trainStage(createLinearStage(), { checkpoints: directory, maxSteps: 1 });
  writeFileSync(path, readFileSync(path).subarray(0, -2));
  await expect(loadCheckpoint(path)).rejects.toMatchObject({
    code: "SAFETENSORS_INVALID",
    details: { file: path },
  });
  writeFileSync(path, encodeSafetensors(new Map(), { format: "2" }));
  await expect(loadCheckpoint(path)).rejects.toThrow(/format 2.*Upgrade/);
});
