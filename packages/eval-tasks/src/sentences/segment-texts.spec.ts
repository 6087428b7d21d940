import { expect, test } from "vitest";
import { createTable } from "../../test/word-fixtures.ts";
import { meanOfWords } from "./mean-of-words.ts";
import { segmentTexts, vocabularyOf } from "./segment-texts.ts";

test("keeps each text's first words, without punctuation or numbers", () => {
  const texts = {
    train: [{ text: "苹果，12 香蕉和西瓜", label: "a" }],
    dev: [],
    test: [{ text: "足球", label: "b" }],
  };
  expect([...vocabularyOf(segmentTexts(texts, { maxWords: 2 }))]).toEqual(["苹果", "香蕉", "足球"]);
});

test("the mean of words skips unknown ones, and is zero without any", async () => {
  const vectors = await meanOfWords(createTable({ 苹果: [2, 0], 香蕉: [0, 4] })).encode([
    "苹果和香蕉",
    "足球",
  ]);
  expect(vectors).toEqual([Float32Array.of(1, 2), Float32Array.of(0, 0)]);
});
