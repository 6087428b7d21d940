import { expect, it } from "vitest";
import { Random } from "./random.ts";
import { TableFrame } from "./table-frame.ts";

const WORDS = Array.from({ length: 30 }, (_, index) => `w${index}`);
const model = { path: "model", manifest: { method: "cte" } };

function createTable({ seed = 1, words = WORDS, dimension = 16, convert = (value) => value } = {}) {
  const rows = words.map((word) => {
    const random = new Random(seed, word);
    return Float32Array.from({ length: dimension }, () => convert(random.nextNormal()));
  });
  return { dimension, words, row: (index) => rows[index], get: (word) => rows[words.indexOf(word)] };
}

const frame = TableFrame.of({
  table: createTable(),
  mean: new Float32Array(16).fill(0.1),
  centredNorm: 0.8,
  common: Int32Array.from(WORDS.keys()),
});

it("normalises, centres and scales a vector, and inverseTransform restores its direction", () => {
  const padValues = (values, padding) => [...values, ...Array(14).fill(padding)];
  const expectClose = (actual, expected) =>
    expect([...actual]).toEqual(expected.map((value) => expect.closeTo(value, 5)));
  // The scale is 0.4 × √16 / 0.8 = 2.
  const transformed = frame.transform(Float32Array.from(padValues([3, 4], 0)));
  expectClose(transformed, padValues([1, 1.4], -0.2));
  expectClose(frame.inverseTransform(transformed), padValues([0.6, 0.8], 0));
});

it.each([
  ["rounded", { convert: (value) => Math.round(value * 100) / 100 }],
  ["extended", { words: [...WORDS, "new"] }],
  ["truncated", { words: WORDS.slice(0, 3) }],
  ["reordered", { words: WORDS.toReversed() }],
])("accepts its table after it is %s", (_, change) => {
  expect(() => frame.check({ table: createTable(change) }, model)).not.toThrow();
});

it.each([
  [{ seed: 2 }, "the vector of w0 differs"],
  [{ words: ["x", "y"] }, "lacks its most frequent words"],
  [{ dimension: 8 }, "16 dimensions and this one 8"],
])("rejects a table with %o", (change, reason) => {
  expect(() => frame.check({ table: createTable(change) }, model)).toThrow(reason);
});
