import { expect, test } from "vitest";
import {
  createUnitVector,
  createEntries,
  createMethod,
  createTable,
  createTexts,
} from "../../test/word-fixtures.ts";
import { listNeighbours, scoreNeighbours, scoreSampledNeighbours } from "./neighbours.ts";

// w1 to w15 are at increasing angles from 电脑.
const others = Array.from({ length: 15 }, (_, index) => [
  `w${index + 1}`,
  createUnitVector(10 * (index + 1)),
]);
const table = createTable({ 电脑: createUnitVector(0), ...Object.fromEntries(others) });

test("lists both sets of neighbours without the word itself", async () => {
  const method = createMethod({ 電腦: createUnitVector(14), 新词: createUnitVector(149) });
  expect(await listNeighbours(method, createEntries("電腦", "新词"), table, { k: 3 })).toEqual([
    { word: "電腦", inferred: ["w1", "w2", "w3"], gold: ["w1", "w2", "w3"] },
    { word: "新词", inferred: ["w15", "w14", "w13"], gold: [] },
  ]);
});

test("NDCG matches a worked example; a word with no vector scores zero and a missing one is named", async () => {
  // From 91° the order is w9, w10, w8, w11, w7.
  const computeDcg = (gains) => gains.reduce((total, gain, rank) => total + gain / Math.log2(rank + 2), 0);
  const expected = computeDcg([2, 1, 3, 0, 4]) / computeDcg([10, 9, 8, 7, 6]);
  const score = await scoreNeighbours(
    createMethod({ 电脑: createUnitVector(91) }),
    createEntries("电脑", "w15", "新词"),
    table,
  );
  expect(score.words.map(({ ndcgAt5 }) => ndcgAt5)).toEqual([expect.closeTo(expected, 10), 0]);
  expect(score).toMatchObject({ ndcgAt5: expect.closeTo(expected / 2, 10), missing: ["新词"] });
});

test("samples definitions before examples, independently each time, and averages", async () => {
  const sampledShots = [];
  const method = {
    ...createMethod({}),
    async embed([{ definitions }]) {
      sampledShots.push(definitions);
      return [definitions[0] === "good" ? Float32Array.from(createUnitVector(0)) : undefined];
    },
  };
  const texts = [createTexts("电脑", { definitions: ["good", "bad"], examples: ["a", "b"] })];
  const { ndcgAt10 } = await scoreSampledNeighbours(method, texts, table, { shots: 3 });
  expect(new Set(sampledShots.map((shots) => shots[2]))).toEqual(new Set(["a", "b"]));
  expect(ndcgAt10).toBeCloseTo(sampledShots.filter(([first]) => first === "good").length / 10);
});
