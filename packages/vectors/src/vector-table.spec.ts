import { describe, expect, it } from "vitest";
import {
  computeReferenceCosine,
  computeReferenceRanking,
  createRandomGenerator,
  createRandomTable,
  createTable,
  SAMPLE_ROWS,
} from "../test/fixtures.ts";
import { MAX_DIMENSION, VectorTable } from "./index.ts";

const getWords = (neighbours: { word: string }[]) => neighbours.map(({ word }) => word);

it("looks up rows by word", () => {
  const table = createTable(SAMPLE_ROWS);
  expect([table.size, table.dimension, table.indexOf("铁路"), table.indexOf("水")]).toEqual([3, 3, 2, -1]);
  expect([table.has("茶叶"), table.has("水"), table.get("水")]).toEqual([true, false, undefined]);
  expect(table.get("咖啡")).toEqual(Float32Array.of(0.25, 0.5, -1));
  expect(createTable([["茶", 3, 4]]).norms).toEqual(Float32Array.of(5));
});

it("rejects invalid rows and queries", () => {
  const table = createTable(SAMPLE_ROWS);
  expect(() => createTable([SAMPLE_ROWS[0], SAMPLE_ROWS[0]])).toThrow('"茶叶" is given twice');
  expect(() => createTable([["茶", Infinity]])).toThrow("not a finite number");
  expect(() => VectorTable.from(["茶"], new Float32Array(3), 2)).toThrow("but there are 3");
  expect(() => table.row(3)).toThrow("no row 3");
  expect(() => table.nearest("水")).toThrow('"水" is not in the table');
  expect(() => table.nearest(new Float32Array(2))).toThrow("has 2 values");
  expect(() => table.nearest(Float32Array.of(1, NaN, 1))).toThrow("not a finite number");
  expect(() => table.nearest("茶叶", { k: -1 })).toThrow("k must be");
  expect(() => table.approximateCosines(table.row(0), Int32Array.of(-1))).toThrow("no row -1");
});

describe("nearest", () => {
  const random = createRandomGenerator(3);

  it("excludes the query word and the word in `exclude`", () => {
    const table = createTable(SAMPLE_ROWS);
    expect(table.nearest("茶叶", { k: 1 })).toEqual([
      { word: "咖啡", index: 1, similarity: expect.closeTo(20 / 21, 12) },
    ]);
    expect(getWords(table.nearest(table.row(0)))).toEqual(["茶叶", "咖啡", "铁路"]);
    expect(getWords(table.nearest("茶叶", { exclude: "咖啡" }))).toEqual(["铁路"]);
    expect(table.nearest("茶叶", { k: 0 })).toEqual([]);
    expect(VectorTable.from([], new Float32Array(), 3).nearest(table.row(0))).toEqual([]);
  });

  it.each([
    ["random rows", createRandomTable(1301, 70)],
    ["rows closer than the int8 resolution", createRandomTable(700, 20, () => 1 + random() / 300)],
    ["rows with outliers", createRandomTable(700, 33, () => 1 / random() ** 3)],
    ["tiny rows", createRandomTable(700, 5, () => random() * 1e-40)],
    ["huge rows", createRandomTable(700, 5, () => random() * 3e38)],
  ])("equals a brute-force search on %s", (_, table) => {
    const words = table.words.slice(0, 35);
    table.nearestBatch(words).forEach((actual, i) => {
      const expected = computeReferenceRanking(table, table.row(i)).filter(({ index }) => index !== i);
      expect(actual).toEqual(
        expected.slice(0, 10).map((row) => ({ ...row, similarity: expect.closeTo(row.similarity, 12) })),
      );
      expect(table.nearest(words[i])).toEqual(actual);
    });
  });

  it("gives zero vectors a similarity of 0, and ties to the earlier row", () => {
    const table = createTable([["空", 0, 0, 0], ...SAMPLE_ROWS]);
    expect(table.nearest("铁路", { k: 3 })).toContainEqual({ word: "空", index: 0, similarity: 0 });
    const identical = createRandomTable(1500, 2, () => 1);
    for (const _ of ["forwards", "backwards"])
      expect(getWords(identical.nearest("词1", { k: 2 }))).toEqual(["词0", "词2"]);
    expect(table.nearest("空", { k: 1 })).toEqual([{ word: "茶叶", index: 1, similarity: 0 }]);
  });
});

it.each([300, MAX_DIMENSION])("approximates cosines in %d dimensions, without overflow", (dimension) => {
  const table =
    dimension === 300 ? createRandomTable(50, dimension) : createRandomTable(2, dimension, () => 1);
  const rows = Int32Array.from({ length: dimension === 300 ? 1027 : 3 }, (_, i) => (i * 7) % table.size);
  const cosines = table.approximateCosines(table.row(1), rows);
  expect([...cosines]).toEqual(
    [...rows].map((row) => expect.closeTo(computeReferenceCosine(table.row(1), table.row(row)), 2)),
  );
});

it("sums unit rows", () => {
  const table = createTable([
    ["a", 3, 4],
    ["空", 0, 0],
    ["b", 0, -1e-40],
    ["c", 3e38, 0],
  ]);
  expect(table.sumUnitRows(Int32Array.of(0, 1, 2, 3, 0))).toEqual(Float32Array.of(2.2, 0.6));
  expect(table.sumUnitRows(new Int32Array())).toEqual(Float32Array.of(0, 0));
});
