import { expect, test } from "vitest";
import { createTable } from "../../test/word-fixtures.ts";
import { chooseNewWords } from "./choose-new-words.ts";

const words = Array.from({ length: 2000 }, (_, index) => `词${String.fromCharCode(0x3400 + index)}`);
const table = createTable(
  Object.fromEntries([...words, "电脑", "的", "1998", "，"].map((word) => [word, [1]])),
);

test("selects about 10% of the words, independently for each seed", () => {
  const [first, second] = [1, 2].map((seed) => chooseNewWords(words, table, { seed }));
  expect(Math.abs(first.length - 200)).toBeLessThan(45);
  expect(first.filter((word) => second.includes(word)).length).toBeLessThan(45);
});

test("a sample of the words, in any order, agrees with the full vocabulary", () => {
  const sample = words.slice(500, 900).reverse();
  expect(chooseNewWords(sample, table)).toEqual(
    chooseNewWords(table.words, table).filter((word) => sample.includes(word)),
  );
});

test("takes words of two or more Chinese characters, and missing ones only with includeMissing", () => {
  const text = ["電腦", "的", "1998", "，", "新词"];
  expect(chooseNewWords(text, table, { share: 1 })).toEqual(["電腦"]);
  expect(chooseNewWords(text, table, { share: 0, includeMissing: true })).toEqual(["新词"]);
  expect(() => chooseNewWords(text, table, { share: 10 })).toThrow("from 0 to 1");
});
