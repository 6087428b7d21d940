import { expect, it } from "vitest";
import { generateWords, shuffleItems, createTable, createTableFromWords } from "../test/fixtures.ts";
import { Lexicon } from "./lexicon.ts";

it("finds a word in either script, and resolves a key to its most frequent spelling", () => {
  const lexicon = Lexicon.from(createTable({ 鐵路: [1, 0], 茶叶: [0, 1], 铁路: [1, 1], 空: [0, 0] }));
  expect(["铁路", "茶叶", "空", "水"].map((key) => lexicon.find(key))).toEqual([0, 1, -1, -1]);
  expect(["铁路", "鐵路", "茶葉", "空"].map((word) => lexicon.rowOf(word))).toEqual([2, 0, 1, -1]);
  expect([...lexicon.common]).toEqual([0, 1]);
});

it("computes the mean of unit vectors, and the median norm of the rarest fifth", () => {
  const lexicon = Lexicon.from(createTable({ 茶: [4, 0], 水: [0, 2] }));
  expect([...lexicon.mean]).toEqual([0.5, 0.5]);
  expect([...lexicon.getCentredVector(0)]).toEqual([0.5, -0.5]);
  const rows = generateWords(15).map((word, row) => [word, [[7, 2, 5][row - 12] ?? 100, 0]]);
  expect(Lexicon.from(createTable(Object.fromEntries(rows))).getRareWordNorm()).toBe(5);
});

it("hides a word from look-ups and statistics, in either script", () => {
  const fullTable = Lexicon.from(createTable({ 茶: [3, 0], 铁路: [0, 9], 鐵路: [0, 8] }));
  const lexicon = fullTable.without(["鐵路"]);
  expect([lexicon.find("铁路"), lexicon.rowOf("鐵路"), lexicon.rowOf("铁路")]).toEqual([-1, -1, -1]);
  expect([[...lexicon.common], [...lexicon.mean], lexicon.getRareWordNorm()]).toEqual([[0], [1, 0], 3]);
  expect(fullTable.find("铁路")).toBe(1);
});

it("ranks a shuffled table by the list of frequent words, and the words that it lacks by length", () => {
  const frequentWords = generateWords(300);
  const words = [...frequentWords, "水", "红茶", "乌龙茶"];
  const lexicon = Lexicon.from(createTableFromWords(shuffleItems(words)), { frequentWords });
  expect(lexicon.sorted).toBe(false);
  expect(words.map((word) => lexicon.ranks[lexicon.find(word)])).toEqual(words.map((_, index) => index + 1));
});

it("keeps the order of a table that correlates weakly with the list", () => {
  const frequentWords = generateWords(300);
  const words = [...shuffleItems(frequentWords.slice(0, 100)), ...shuffleItems(frequentWords.slice(100))];
  const lexicon = Lexicon.from(createTableFromWords(words), { frequentWords });
  expect([lexicon.sorted, ...lexicon.ranks.slice(0, 3)]).toEqual([true, 1, 2, 3]);
});
