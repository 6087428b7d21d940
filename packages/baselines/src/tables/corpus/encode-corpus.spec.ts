import * as fc from "fast-check";
import { expect, it } from "vitest";
import { MAX_SENTENCE_LENGTH, MAX_TOKEN_LENGTH } from "../limits.ts";
import { BATCH_LENGTH, encodeCorpus } from "./encode-corpus.ts";

function decodeCorpus({ batches, words }) {
  const text = batches.flatMap((batch) => Array.from(batch, (word) => words[word] ?? "\n")).join(" ");
  return text
    .split("\n")
    .slice(0, -1)
    .map((line) => line.trim().split(" "));
}

it("agrees with splitting at spaces and counting in a Map", async () => {
  const unit = fc.constantFrom("新", "词", "a", "𠀀", " ", " ", "\t", "\u3000", "\u00a0", "\ufeff", "\0");
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.string({ unit, maxLength: 30 })),
      fc.integer({ min: 1, max: 3 }),
      async (randomLines, minCount) => {
        const lines = [...randomLines, "甲 乙 甲 乙 甲 乙"];
        const sentences = lines.map((line) => line.replaceAll("\0", " ").split(/\s/).filter(Boolean));
        const counts = new Map();
        for (const word of sentences.flat()) counts.set(word, (counts.get(word) ?? 0) + 1);
        const ranked = [...counts].filter(([, count]) => count >= minCount).sort((a, b) => b[1] - a[1]);
        const kept = sentences.map((words) => words.filter((word) => counts.get(word) >= minCount));

        const corpus = await encodeCorpus([lines], minCount);
        expect(corpus.words.map((word, i) => [word, corpus.counts[i]])).toEqual(ranked);
        expect(corpus.tokens).toBe(sentences.flat().length);
        expect(decodeCorpus(corpus)).toEqual(kept.filter((words) => words.length > 1));
      },
    ),
    { seed: 1 },
  );
});

it("splits a line longer than a batch without losing a word", async () => {
  const words = Array.from({ length: 150_000 }, (_, i) => `词${i % 70_000}`);
  const corpus = await encodeCorpus([[words.join(" ")]], 1);
  const sentences = decodeCorpus(corpus);
  expect(corpus.words.length).toBe(70_000);
  expect(sentences.flat().join()).toBe(words.join());
  expect(sentences[0].length).toBe(MAX_SENTENCE_LENGTH);
  expect(Math.max(...corpus.batches.map(({ length }) => length))).toBeLessThanOrEqual(BATCH_LENGTH);
});

it("skips an overlong token", async () => {
  const longest = "x".repeat(MAX_TOKEN_LENGTH);
  expect((await encodeCorpus([[`甲 ${longest}y ${longest}`]])).words).toEqual(["甲", longest]);
});

it("keeps rare words by default only in a tiny corpus", async () => {
  expect((await encodeCorpus([["甲 乙 丙"]])).words).toHaveLength(3);
  expect((await encodeCorpus([["甲 乙 ".repeat(5000), "丙 丙 丙 丙"]])).words).toEqual(["甲", "乙"]);
});

it.each([
  [[" "], /has no words/],
  [["甲 甲 乙"], /^1 of .* minimum count of 2.*lower the minimum count/],
  [["甲", "乙", "甲", "乙"], /not a list of words/],
])("rejects the corpus %j", async (lines, message) => {
  await expect(encodeCorpus([lines], 2)).rejects.toThrow(message);
});
