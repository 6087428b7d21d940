import { Random } from "@xinci/core";
import { dot, norm, VectorTable } from "@xinci/vectors";
import { expect, it } from "vitest";
import { measureCrowding } from "./crowding.ts";

const DIMENSION = 6;
const random = new Random("crowding");
const createRows = (count, prefix) =>
  Array.from({ length: count }, (_, index) => ({
    word: prefix + index,
    vector: new Float32Array(DIMENSION).map(() => random.nextInteger(20_001) / 10_000 - 1),
  }));
const tableRows = createRows(900, "known");
const table = VectorTable.from(
  tableRows.map(({ word }) => word),
  Float32Array.from(tableRows.flatMap(({ vector }) => [...vector])),
  DIMENSION,
);
// The terms span two row blocks, and most of the table's rows are replaced.
const terms = createRows(1100, "new");
const replacedWords = new Set(table.words.slice(100));

it("equals a brute-force count, and estimates it from a sample that does not depend on the order", async () => {
  const candidates = [...tableRows.slice(0, 100), ...terms];
  const termCounts = terms.map(
    (term) =>
      candidates
        .filter((row) => row !== term)
        .map(({ word, vector }) => ({ word, score: dot(vector, term.vector) / norm(vector) }))
        .sort((a, b) => b.score - a.score)
        .slice(0, 10)
        .filter(({ word }) => word.startsWith("new")).length,
  );
  const expected = termCounts.reduce((sum, count) => sum + count) / (10 * terms.length);
  expect(await measureCrowding(table, terms, { replacedWords, sampleSize: Infinity })).toBeCloseTo(
    expected,
    9,
  );

  const estimate = await measureCrowding(table, terms, { replacedWords, sampleSize: 200 });
  expect(Math.abs(estimate - expected)).toBeLessThan(0.02);
  expect(await measureCrowding(table, terms.toReversed(), { replacedWords, sampleSize: 200 })).toBe(estimate);
});
