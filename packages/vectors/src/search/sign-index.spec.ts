import * as fc from "fast-check";
import { expect, it } from "vitest";
import { SEEDED } from "../../test/fixtures.ts";
import { VectorTable } from "../vector-table.ts";
import { findTopKIndices } from "./find-top-k-indices.ts";
import { SignIndex } from "./sign-index.ts";

/** Clusters of twenty rows, with a non-zero mean. */
function createClusteredTable(size, dimension) {
  let state = 1;
  const getRandom = () => (state = (state * 48271) % 2147483647) / 2147483647 - 0.5;
  const centres = Float32Array.from({ length: Math.ceil(size / 20) * dimension }, () => 0.2 + getRandom());
  const values = Float32Array.from(
    { length: size * dimension },
    (_, index) => centres[index % centres.length] + getRandom(),
  );
  return VectorTable.from(
    Array.from({ length: size }, (_, row) => `w${row}`),
    values,
    dimension,
  );
}

const createIndex = (table, rows) =>
  new SignIndex(
    table,
    rows,
    table.sumUnitRows(rows).map((sum) => sum / rows.length),
  );

it.each([
  [20_000, 50],
  [6001, 300],
  [3000, 2048],
])("has a recall above 0.9 among %i rows of dimension %i", (size, dimension) => {
  const table = createClusteredTable(size, dimension);
  const index = createIndex(table, Int32Array.from(table.words.keys()));
  const queries = Array.from({ length: 30 }, (_, index) => table.row(size - 1 - 7 * index));
  const recalls = table.nearestBatch(queries).map((exact, query) => {
    const actual = index.nearest(queries[query], 10);
    expect(actual[0]).toEqual({ index: exact[0].index, similarity: expect.closeTo(1, 2) });
    return exact.filter((match) => actual.some(({ index: row }) => row === match.index)).length / 10;
  });
  expect(recalls.reduce((sum, recall) => sum + recall) / recalls.length).toBeGreaterThan(0.9);
});

it("has a recall above 0.9 beyond the query's own cluster, in 768 dimensions", () => {
  const table = createClusteredTable(8000, 768);
  const index = createIndex(table, Int32Array.from(table.words.keys()));
  const queries = Array.from({ length: 10 }, (_, index) => table.row(index));
  const missed = table.nearestBatch(queries, { k: 49 }).flatMap((exact, query) => {
    const actual = index.nearest(queries[query], 49).map((match) => match.index);
    return exact.filter((match) => !actual.includes(match.index));
  });
  expect(missed.length / 490).toBeLessThan(0.1);
  expect(index.nearest(queries[0], Infinity)).toHaveLength(8000);
});

it("finds a row from a query whose values have equal magnitudes, and accepts a zero query", () => {
  const { words, values } = [...createClusteredTable(1024, 400).blocks()][0];
  const signs = values.subarray(0, 400).map(Math.sign);
  values.set(signs, 400 * 500);
  const table = VectorTable.from(words, values, 400);
  const index = new SignIndex(table, Int32Array.from(words.keys()), new Float32Array(400).fill(1e-3));
  expect(index.nearest(signs, 1)[0].index).toBe(500);
  expect(index.nearest(new Float32Array(400), 3)).toHaveLength(3);
});

it("searches the given rows alone, however few, and around a centre of zero", () => {
  const table = VectorTable.from([..."abcd"], Float32Array.of(1, 0, 0, 1, -1, 0, 1, 0.1), 2);
  const findNearest = (...rows) =>
    createIndex(table, Int32Array.from(rows))
      .nearest(table.row(3), 5)
      .map(({ index }) => index);
  expect(findNearest(2, 0, 1)).toEqual([0, 1, 2]);
  expect(findNearest(2, 0)).toEqual([0, 2]);
  expect(findNearest()).toEqual([]);
});

it("rejects a query of another dimension, and remains usable", () => {
  const table = createClusteredTable(100, 5);
  const index = createIndex(table, Int32Array.from(table.words.keys()));
  expect(() => index.nearest(new Float32Array(9).fill(1), 1)).toThrow("dimension is 5");
  expect(index.nearest(table.row(7), 1)[0].index).toBe(7);
});

it("selects the largest values as a stable sort does", async () => {
  await fc.assert(
    fc.property(fc.array(fc.integer({ min: -5, max: 5 })), fc.nat(8), (values, k) => {
      const sorted = [...values.keys()].sort((a, b) => values[b] - values[a]);
      expect(findTopKIndices(Float64Array.from(values), k)).toEqual(sorted.slice(0, k));
    }),
    SEEDED,
  );
});
