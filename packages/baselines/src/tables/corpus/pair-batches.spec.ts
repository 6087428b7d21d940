import { Random } from "@xinci/core";
import { expect, it } from "vitest";
import { encodeCorpus } from "./encode-corpus.ts";
import { buildPairBatches } from "./pair-batches.ts";

it("holds each pair once, with the count that brute force gives, in a shuffled order", async () => {
  const window = 3;
  const random = new Random("corpus");
  const sentences = Array.from({ length: 8000 }, () =>
    Array.from({ length: 2 + random.nextInteger(12) }, () => `词${random.nextInteger(250)}`),
  );
  const corpus = await encodeCorpus([sentences.map((words) => words.join(" "))]);
  const expected = new Map();
  for (const words of sentences) {
    const ranks = words.map((word) => corpus.words.indexOf(word));
    ranks.forEach((first, i) =>
      ranks.forEach((second, j) => {
        if (i === j || Math.abs(i - j) > window || second > first) return;
        expected.set(`${first} ${second}`, (expected.get(`${first} ${second}`) ?? 0) + 1 / Math.abs(i - j));
      }),
    );
  }

  const batches = await buildPairBatches(corpus, window, random, () => {});
  const pairs = batches.flatMap((batch) => {
    const floats = new Float32Array(batch.buffer);
    return Array.from({ length: batch.length / 3 }, (_, i) => [
      `${batch[3 * i]} ${batch[3 * i + 1]}`,
      floats[3 * i + 2],
    ]);
  });
  expect([corpus.batches.length, batches.length]).toEqual([2, 2]);
  expect([pairs.length, new Map(pairs).size]).toEqual([expected.size, expected.size]);
  expect(pairs.filter(([pair, count]) => !(Math.abs(count - expected.get(pair)) < 1e-5))).toEqual([]);
  expect(Math.max(...pairs.slice(0, 50).map(([pair]) => parseInt(pair)))).toBeGreaterThan(200);
});
