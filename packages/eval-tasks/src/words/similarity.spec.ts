import { expect, test } from "vitest";
import { createUnitVector, createMethod, createTable, createTexts } from "../../test/word-fixtures.ts";
import { prepareSimilarity, scoreSimilarity, scoreTableSimilarity } from "./similarity.ts";

const truth = {
  甲: createUnitVector(0),
  乙: createUnitVector(10),
  丙: createUnitVector(40),
  丁: createUnitVector(100),
};
const table = createTable(truth);
const parsePairs = (...lines) =>
  lines.map(([first, second, score]) => ({ first, second, score: Number(score) }));
const pairs = parsePairs("甲乙9", "甲丙6", "丙丁4", "甲丁1", "戊乙8", "丁己0", "戊己5");

test("infers the word that the table lacks, else either, and drops a pair with neither", () => {
  const task = prepareSimilarity(pairs, table);
  expect(task.pairs.slice(4)).toEqual(parsePairs("戊乙8", "己丁0"));
  expect(task.dropped).toBe(1);
  expect(prepareSimilarity(pairs, table).pairs).toEqual(task.pairs);
  const selectedWords = [1, 2, 3, 4, 5, 6, 7, 8].map(
    (seed) => prepareSimilarity(pairs, table, { seed }).pairs[0].first,
  );
  expect(new Set(selectedWords)).toEqual(new Set("甲乙"));
});

test("scores the method's vectors against true partners, at the given shots", async () => {
  const task = prepareSimilarity(pairs, table);
  const texts = task.newWords.map((word) =>
    createTexts(word, { definitions: ["一"], examples: ["二", "三"] }),
  );
  const method = createMethod({ ...truth, 戊: createUnitVector(30), 己: createUnitVector(280) });
  expect(await scoreSimilarity(method, task, { texts, shots: 2 })).toMatchObject({
    spearman: expect.closeTo(1),
    pairs: 6,
    embedded: 6,
    coverage: { words: 6, byDefinitions: 0, byDictionary: 6 },
  });
  expect(method.calls[0].entries[0].definitions).toEqual(["一", "二"]);
  expect(task.newWords.filter((word) => method.calls[0].table.has(word))).toEqual([]);

  // A word with no vector does not fall back on its true one.
  expect(await scoreSimilarity(createMethod({}), task, { texts, shots: 1 })).toMatchObject({
    spearman: NaN,
    embedded: 0,
  });
  await expect(scoreSimilarity(method, task, { texts: [], shots: 1 })).rejects.toThrow("findTexts");
});

test("scores a table on the pairs that it has", () => {
  expect(scoreTableSimilarity(table, pairs)).toEqual({ spearman: expect.closeTo(1), pairs: 4 });
});
