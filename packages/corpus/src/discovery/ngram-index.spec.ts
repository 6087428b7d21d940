import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Segmenter } from "../segmenter.ts";
import { NgramIndex } from "./ngram-index.ts";
import { TokenBlock } from "./token-block.ts";

test("counts n-grams, with and without repeated sentences, as a substring search does", async () => {
  const block = new TokenBlock(new Segmenter(), 1000);
  const sentence = fc.string({ unit: fc.constantFrom(..."甲乙丙，"), minLength: 1, maxLength: 8 });
  const property = fc.property(fc.array(sentence, { maxLength: 30, size: "max" }), (sentences) => {
    block.clear();
    for (const text of sentences) block.appendSentence(text);
    const listNgrams = (texts) =>
      [...texts].flatMap((text) =>
        [...text].flatMap((_, start) =>
          Array.from(text.slice(start), (__, last) => text.slice(start, start + last + 1)),
        ),
      );
    const [all, distinct] = [listNgrams(sentences), listNgrams(new Set(sentences))];
    const expected = Map.groupBy(all, (text) => text)
      .entries()
      .filter(([text, { length }]) => !text.includes("，") && (length >= 3 || "丙丙".startsWith(text)))
      .map(([text, { length }]) => [text, [length, distinct.filter((other) => other === text).length]]);

    const index = new NgramIndex(block, { minCount: 3, requiredNgrams: [Array(2).fill("丙".charCodeAt(0))] });
    const actual = index
      .iterateNgrams(1)
      .map(({ offsets, length, distinctCount }) => [
        block.readText(offsets[0], offsets[0] + length),
        [offsets.length, distinctCount],
      ]);
    expect(Object.fromEntries(actual)).toEqual(Object.fromEntries(expected));
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});
