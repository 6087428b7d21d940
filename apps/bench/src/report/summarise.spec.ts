import { expect, it } from "vitest";
import { aggregateOverItems, aggregateOverSeeds, createRow } from "./summarise.ts";

const createOutcome = (result) => ({ status: "done", result, seconds: 0 });
const getResult = (result) => result;

it("computes the sample standard deviation over seeds, and the standard error over items", () => {
  const scores = [1, 1, 1, 5];
  expect(
    createRow("a", {
      seeds: aggregateOverSeeds(scores.map(createOutcome), getResult),
      items: aggregateOverItems([createOutcome(scores)], getResult),
      single: aggregateOverSeeds([createOutcome(7)], getResult),
    }),
  ).toEqual({
    label: "a",
    values: { seeds: 2, items: 2, single: 7 },
    spread: { seeds: 2, items: 1 },
    samples: { items: [scores] },
  });
});

it("provides bootstrap samples only if every seed has stored them", () => {
  const getSamples = (...results) =>
    aggregateOverSeeds(
      results.map(createOutcome),
      ({ score }) => score,
      ({ blocks }) => blocks,
    ).samples;
  const withBlocks = { score: 2, blocks: [1, 3] };
  expect(getSamples(withBlocks, withBlocks)).toEqual([
    [1, 3],
    [1, 3],
  ]);
  expect(getSamples(withBlocks, { score: 2 })).toBeUndefined();
});

it("reports no mean if a seed has failed or is pending", () => {
  expect(aggregateOverSeeds([createOutcome(1), { status: "pending" }, { status: "failed" }], getResult)).toBe(
    "failed",
  );
  expect(aggregateOverSeeds([createOutcome(1), { status: "pending" }], getResult)).toBe("not run");
  expect(aggregateOverSeeds([], getResult)).toBe("not run");
});
