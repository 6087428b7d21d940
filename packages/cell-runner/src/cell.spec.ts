import * as fc from "fast-check";
import { expect, it } from "vitest";
import { Cell } from "./cell.ts";

const job = { name: "job", version: 1, run: async () => 0 };
const computeKey = (params, options = {}, cellJob = job) =>
  new Cell(cellJob, { label: "a", params, ...options }).key;

it("computes a key that is independent of the label, the cost and the parameter order", () => {
  return fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.integer(), { noNullPrototype: true }), (params) => {
      const reversed = Object.fromEntries(Object.entries(params).reverse());
      expect(computeKey({ reversed }, { label: "b", cost: 9 })).toBe(computeKey({ reversed: params }));
    }),
    { seed: 1 },
  );
});

it("computes a different key for a different parameter, job, version or dependency", () => {
  const createDependency = (params) => ({ needs: { model: new Cell(job, { label: "a", params }) } });
  const keys = [
    computeKey([1, 2]),
    computeKey([2, 1]),
    computeKey([1, 2], {}, { ...job, name: "other" }),
    computeKey([1, 2], {}, { ...job, version: 2 }),
    computeKey([1, 2], createDependency(1)),
    computeKey([1, 2], createDependency(2)),
  ];
  expect(new Set(keys).size).toBe(keys.length);
});

it.each([Infinity, NaN, new Set([1]), () => 1])("rejects %s, which JSON cannot represent", (limit) => {
  expect(() => computeKey({ limit })).toThrow(/must be JSON values, but "limit" is/);
});
