import { expect, it } from "vitest";
import { mapInBatches, createShuffledBatches } from "./batches.ts";
import { Random } from "./random.ts";

const items = Array.from({ length: 103 }, (_, index) => (index * 37) % 103);
const options = { batchSize: 10, getSequenceLength: (item) => item };

it("puts each item in one batch, with items of similar length", () => {
  const batches = createShuffledBatches(items, new Random(1), options);
  expect(batches.flat().toSorted()).toEqual(items.toSorted());
  expect(Math.max(...batches.map((batch) => Math.max(...batch) - Math.min(...batch)))).toBe(9);
});

it("maps in batches and keeps the order", async () => {
  expect(await mapInBatches(items, options, async (batch) => batch.map(String))).toEqual(items.map(String));
});
