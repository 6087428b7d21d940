import * as fc from "fast-check";
import { expect, it, vi } from "vitest";
import { SEEDED } from "../test/fixtures.ts";
import { MAX_DIMENSION } from "./limits.ts";
import {
  crossProducts,
  computeRowNorms,
  computeRowProducts,
  computeWeightedSum,
  writeDirections,
} from "./row-math.ts";
import { dot, norm } from "./search/dot.ts";

/** Every remainder of the SIMD width, and enough rows for several tiles. */
const tables = fc
  .tuple(
    fc.constantFrom(1, 2, 3, 4, 7, 301, 5000, MAX_DIMENSION),
    fc.integer({ min: 1, max: 9 }),
    fc.nat(999),
  )
  .map(([dimension, count, phase]) => {
    const values = new Float32Array(count * dimension).map((_, index) => Math.sin(phase + 1 + index * index));
    const rows = Array.from({ length: count }, (_, row) =>
      values.subarray(row * dimension, (row + 1) * dimension),
    );
    return { dimension, values, rows };
  });
const checkProperty = (test) => fc.assert(fc.property(tables, test), { ...SEEDED, numRuns: 40 });
const computeMaxDifference = (actual, expected) =>
  expected.reduce((maximum, value, index) => Math.max(maximum, Math.abs(value - actual[index])), 0);

it("matches the scalar norms and dot products exactly", async () => {
  await checkProperty(({ dimension, values, rows }) => {
    expect([...computeRowNorms(values, dimension)]).toEqual(rows.map(norm));
    expect([...computeRowProducts(values, rows[0])]).toEqual(rows.map((row) => dot(rows[0], row)));
    expect(crossProducts(rows.slice(-2), rows).map((products) => [...products])).toEqual(
      rows.slice(-2).map((vector) => rows.map((row) => dot(vector, row))),
    );
  });
  expect(computeRowNorms(Float32Array.of(3e38, 3e38, 3e38, 3e38), 4)[0]).toBe(2 * Math.fround(3e38));
});

it("sums weighted rows", async () => {
  await checkProperty(({ dimension, rows }) => {
    const sum = computeWeightedSum(
      { count: rows.length, dimension },
      (index) => rows[index],
      (index) => index - 2,
    );
    const expected = rows[0].map((_, axis) =>
      rows.reduce((total, row, index) => total + (index - 2) * row[axis], 0),
    );
    expect(sum).toEqual(expected);
  });
});

it("writes the rows' directions from a centre", async () => {
  await checkProperty(({ dimension, values, rows }) => {
    const centre = rows[0].map((_, axis) => 1 + (axis % 3));
    const offsets = rows.map((row) => row.map((value, axis) => value / 2 - centre[axis]));
    const output = new Float32Array(values.length);
    const distances = writeDirections(
      rows.map((vector) => ({ vector, norm: 2 })),
      centre,
      output,
    );
    const norms = offsets.map(norm);
    expect(distances.map((distance, index) => distance / norms[index])).toEqual(
      rows.map(() => expect.closeTo(1, 4)),
    );
    const expected = values.map(
      (_, index) =>
        offsets[Math.floor(index / dimension)][index % dimension] / norms[Math.floor(index / dimension)],
    );
    expect(computeMaxDifference(output, expected)).toBeLessThan(1e-5);
  });
});

it("rejects vectors of different dimensions", () => {
  expect(() => crossProducts([new Float32Array(2)], [new Float32Array(3)])).toThrow(
    "has 2 values and another 3",
  );
});

it("writes a zero vector for a row at the centre", () => {
  const output = Float32Array.of(9, 9);
  expect(
    writeDirections([{ vector: Float32Array.of(2, 4), norm: 2 }], Float32Array.of(1, 2), output),
  ).toEqual([0]);
  expect([...output]).toEqual([0, 0]);
});

it("caches no norms when the WebAssembly allocation fails", async () => {
  vi.resetModules();
  const { VectorTable } = await import("./vector-table.ts");
  const table = VectorTable.from(["茶"], Float32Array.of(3, 4), 2);
  const memory = vi.spyOn(WebAssembly, "Memory").mockImplementation(function () {
    throw new RangeError("could not allocate memory");
  });
  expect(() => table.norms).toThrow("could not allocate");
  memory.mockRestore();
  expect([...table.norms]).toEqual([5]);
});
