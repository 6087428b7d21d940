import { readFileSync } from "node:fs";
import { openOnnx } from "@xinci/core";
import { exportOnnx, Learner, computeLogDistanceLoss } from "@xinci/core/train";
import { describe, expect, it } from "vitest";
import { createCteNetwork } from "./network.ts";

// tools/peers/cte_reference.py wrote the expected values.
const reference = JSON.parse(readFileSync(new URL("../test/torch-reference.json", import.meta.url), "utf8"));
const TOLERANCE = 1e-4;

const createFloats = ({ shape, data }) => ({ shape, data: Float32Array.from(data) });

function expectClose(actual, expected, name) {
  expect(actual.length, name).toBe(expected.length);
  expect(Math.max(...expected.map((value, index) => Math.abs(value - actual[index]))), name).toBeLessThan(
    TOLERANCE,
  );
}

describe.each(reference.cases)("$name", ({ settings, output, loss, gradients }) => {
  const network = createCteNetwork(settings, reference.sizes);
  const inputs = Object.fromEntries(
    Object.entries(network.inputs).map(([name, { type }]) => {
      const { shape, data } = reference.batch[name];
      return [name, { shape, data: (type === "int" ? Int32Array : Float32Array).from(data) }];
    }),
  );
  const weights = new Map(
    Object.keys(gradients).map((name) => [name, createFloats(reference.weights[name])]),
  );
  if (!settings.pos) {
    const { shape, data } = weights.get("wordLstm.input");
    const { dimension } = reference.sizes;
    weights.set("wordLstm.input", {
      shape: [dimension, shape[1]],
      data: data.slice(0, dimension * shape[1]),
    });
  }

  it("has PyTorch's output, loss and gradients on TensorFlow", async () => {
    const learner = new Learner(network, weights);
    const truths = createFloats(reference.batch.truths);
    const actual = learner.differentiate({
      inputs,
      loss: (ops, predicted) => computeLogDistanceLoss(ops, predicted, ops.constant(truths)),
    });
    expectClose((await learner.predict(inputs)).data, output, "output");
    expectClose([actual.loss], [loss], "loss");
    for (const name of weights.keys()) expectClose(actual.gradients.get(name).data, gradients[name], name);
    learner.dispose();
  });

  it("has PyTorch's output on ONNX Runtime", async () => {
    const predict = await openOnnx(exportOnnx(network, weights));
    expectClose((await predict(inputs)).data, output, "output");
  });
});
