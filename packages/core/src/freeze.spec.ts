import { expect, it } from "vitest";
import { freeze } from "./freeze.ts";
import { applyMlp } from "./layers.ts";
import { initialWeights } from "./onnx/export.ts";
import { stackRows } from "./ops.ts";
import { Learner } from "./train/learner.ts";

it("omits the gradients of frozen weights, and changes neither the loss nor the other gradients", () => {
  const network = {
    inputs: { x: { type: "float", shape: ["rows", 2] } },
    forward: (ops, { x }) => applyMlp(ops, "p", x, { from: 2, hidden: 8, to: 1 }),
  };
  const weights = initialWeights(network, 1);
  const frozen = freeze(network, new Map([...weights].filter(([name]) => name.startsWith("p.hidden"))));
  const [expected, actual] = [network, frozen].map((candidate) => {
    using learner = new Learner(candidate, initialWeights(candidate, 1));
    return learner.differentiate({
      inputs: { x: stackRows([[1, -2]], 2) },
      loss: (ops, y) => ops.mean(y),
    });
  });
  expect(actual.loss).toBe(expected.loss);
  expect([...actual.gradients.keys()]).toEqual(["p.output.weight", "p.output.bias"]);
  expect(actual.gradients.get("p.output.weight")).toEqual(expected.gradients.get("p.output.weight"));
});
