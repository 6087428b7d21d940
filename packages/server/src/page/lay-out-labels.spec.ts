import * as fc from "fast-check";
import { expect, it } from "vitest";
import { checkOverlap, layOutLabels } from "./lay-out-labels.ts";

it("lays out 16 labels of clustered dots inside a phone's frame without overlap", async () => {
  const frame = { width: 320, height: 384 };
  const label = fc.record({
    x: fc.integer({ min: 130, max: 190 }),
    y: fc.integer({ min: 160, max: 220 }),
    width: fc.integer({ min: 20, max: 70 }),
    height: fc.constant(18),
  });
  await fc.assert(
    fc.property(fc.array(label, { minLength: 16, maxLength: 16 }), (labels) => {
      const boxes = layOutLabels(labels, frame);
      expect(boxes.filter((box) => boxes.some((other) => box !== other && checkOverlap(box, other)))).toEqual(
        [],
      );
      expect(boxes.filter(({ x, width }) => x < width / 2 || x > frame.width - width / 2)).toEqual([]);
    }),
    { seed: 1 },
  );
});
