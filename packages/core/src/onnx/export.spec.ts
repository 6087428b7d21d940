import { describe, expect, it } from "vitest";
import { dense, applyLayerNorm } from "../layers.ts";
import { stackRows, unstackRows } from "../ops.ts";
import { Random } from "../random.ts";
import { exportOnnx, initialWeights } from "./export.ts";
import { openOnnx } from "./session.ts";

describe("an int8 export", async () => {
  const network = {
    inputs: { x: { type: "float", shape: ["rows", 128] } },
    forward: (ops, { x }) => dense(ops, "layer", x, { from: 128, to: 96 }),
  };
  const weights = initialWeights(network, 1);
  const [floatModel, int8Model] = [exportOnnx(network, weights), exportOnnx(network, weights, "int8")];
  const predictRows = async (model, rows) =>
    unstackRows(await (await openOnnx(model))({ x: stackRows(rows, 128) }));
  const random = new Random("rows");
  const rows = [1e-3, 1, 1e3, 0].map((scale) =>
    Array.from({ length: 128 }, () => random.nextNormal() * scale),
  );

  it("is under a third of the size", () => {
    expect(int8Model.length).toBeLessThan(floatModel.length / 3);
  });

  it("is within 2% of float32 for rows of any magnitude", async () => {
    const [expected, actual] = [await predictRows(floatModel, rows), await predictRows(int8Model, rows)];
    expected.forEach((row, index) => {
      const error = Math.hypot(...row.map((value, column) => value - actual[index][column]));
      expect(error).toBeLessThanOrEqual(0.02 * Math.hypot(...row));
    });
  });

  it("keeps its accuracy when a layer norm produces an outlier channel", async () => {
    const normalisedNetwork = {
      inputs: network.inputs,
      forward: (ops, { x }) =>
        network.forward(ops, { x: applyLayerNorm(ops, "norm", x, { width: 128, epsilon: 1e-12 }) }),
    };
    const outlierWeights = initialWeights(normalisedNetwork, 1);
    outlierWeights.get("norm.bias").data[5] = 1000;
    const [[expected], [actual]] = [
      await predictRows(exportOnnx(normalisedNetwork, outlierWeights), [rows[1]]),
      await predictRows(exportOnnx(normalisedNetwork, outlierWeights, "int8"), [rows[1]]),
    ];
    expected.forEach((value, column) => expect(Math.abs(value - actual[column])).toBeLessThan(0.05));
  });

  it("gives a row the same result in any batch", async () => {
    expect((await predictRows(int8Model, [rows[1]]))[0]).toEqual((await predictRows(int8Model, rows))[1]);
  });
});
