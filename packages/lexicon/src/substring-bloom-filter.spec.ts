import { foldScript } from "@xinci/text";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { generateWords } from "../test/fixtures.ts";
import { SubstringBloomFilter } from "./substring-bloom-filter.ts";

it("matches every substring of a text, in either case", () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(..."茶葉叶aBßΣς𩽾５") }),
      fc.nat(9),
      fc.nat(9),
      (text, start, length) => {
        const filter = new SubstringBloomFilter([{ word: "词", definitions: [], examples: [text] }]);
        const part = [...foldScript(text)].slice(start, start + length).join("");
        expect([part, part.toLowerCase(), part.toUpperCase()].every((key) => filter.hasKey(key))).toBe(true);
      },
    ),
    { seed: 1 },
  );
});

it("has few false positives", () => {
  const words = generateWords(40_000);
  const filter = new SubstringBloomFilter(
    words.slice(0, 20_000).map((word) => ({ word, definitions: [`一种${word}的东西`] })),
  );
  expect(words.slice(20_000).filter((word) => filter.hasKey(word)).length).toBeLessThan(20);
});
