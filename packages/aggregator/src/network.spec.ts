import { openOnnx } from "@xinci/core";
import { exportOnnx, initialWeights } from "@xinci/core/train";
import { expect, it } from "vitest";
import { createNetworkCombiner, fillSlots } from "./combine.ts";
import { createAggregatorNetwork } from "./network.ts";

const createVectors = (...rows) => rows.map((row) => Float32Array.from(row));
const createArray = (shape, ...data) => ({ shape, data: Float32Array.from(data) });

it.each([
  [true, [7, 7]],
  [false, [4, 3]],
])("computes equations 12 and 13 on a worked example, with residual %s", async (residual, expected) => {
  const settings = { kind: "cnn", slots: 2, filters: 2, hidden: 2, residual };
  const network = createAggregatorNetwork(settings, 2);
  // The filters compute a − b and (a + b) / 2 − 1. The MLP is the identity on their maxima.
  const givenWeights = new Map([
    ["filters.weight", createArray([2, 2], 1, 0.5, -1, 0.5)],
    ["filters.bias", createArray([2], 0, -1)],
    ["mlp.hidden.weight", createArray([6, 2], 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1)],
    ["mlp.output.weight", createArray([2, 2], 1, 0, 0, 1)],
  ]);
  const combine = createNetworkCombiner(
    await openOnnx(exportOnnx(network, initialWeights(network, 1, givenWeights))),
    settings,
  );
  // Column (5, 1) gives max(4, 2) and column (2, 6) gives max(0, 3); the mean is (3, 4).
  expect(await combine([createVectors([5, 2], [1, 6]), createVectors([9, 8])])).toEqual(
    createVectors(expected, [9, 8]),
  );
});

it("maps any number of texts to the slots, and drops none", () => {
  expect(fillSlots(createVectors([1], [2]), 3)).toEqual(createVectors([1], [2], [1]));
  expect(fillSlots(createVectors([1], [2], [3], [5], [8]), 3)).toEqual(createVectors([3], [5], [3]));
});
