import { expect, it } from "vitest";
import { dense } from "../layers.ts";
import { exportOnnx, initialWeights } from "./export.ts";
import { openOnnx } from "./session.ts";
import { openOnnxInWorker } from "./worker-session.ts";

const network = {
  inputs: { x: { type: "float", shape: ["batch", 3] } },
  forward: (ops, { x }) => ops.tanh(dense(ops, "layer", x, { from: 3, to: 2 })),
};
const model = exportOnnx(network, initialWeights(network, 1));
const createInputs = (value) => ({ x: { shape: [1, 3], data: Float32Array.of(value, 1, -value) } });

it("returns the main thread's results for concurrent requests, in order", async () => {
  const [predict, predictInWorker] = [await openOnnx(model), openOnnxInWorker(model)];
  const values = [0.1, 0.2, 0.3];
  expect(await Promise.all(values.map((value) => predictInWorker(createInputs(value))))).toEqual(
    await Promise.all(values.map((value) => predict(createInputs(value)))),
  );
});

it("rejects a failed request, and serves the next one", async () => {
  const predict = openOnnxInWorker(model);
  await expect(predict({ x: { shape: [1, 2], data: Float32Array.of(1, 2) } })).rejects.toThrow(
    /invalid dimensions/,
  );
  expect((await predict(createInputs(1))).shape).toEqual([1, 2]);
});
