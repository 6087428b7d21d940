import * as fc from "fast-check";
import { expect, it } from "vitest";
import { createTableFromWords } from "../test/fixtures.ts";
import { Lexicon, splitSubwords, Vocabulary } from "./index.ts";

const lexicon = Lexicon.from(
  createTableFromWords(["的", "研究", "生命", "起源", "研究生", "命", "dna", "x"]),
);
const vocabulary = new Vocabulary(lexicon);
const formatTokens = (tokens) => tokens.map(({ key, known }) => (known ? key : `(${key})`)).join(" ");

it("segments a text into its most probable known words", () => {
  expect(formatTokens(vocabulary.segment("研究生命的起源啊"))).toBe("研究 生命 的 起源 (啊)");
});

it("treats the target as a word without a vector", () => {
  expect(formatTokens(vocabulary.segment("生命科学的研究", "生命科学"))).toBe("(生命科学) 的 研究");
  expect(formatTokens(vocabulary.segment("生命的", "生命"))).toBe("(生命) 的");
  expect(vocabulary.substrings("研究生").map(({ key }) => key)).toEqual(["研究"]);
});

it("treats a run of letters as one subword, in any case", () => {
  expect(splitSubwords("5G基站mRNA𩽾")).toEqual(["5", "G", "基", "站", "mRNA", "𩽾"]);
  expect(formatTokens(vocabulary.segment("DNA的xyzzy"))).toBe("DNA 的 (xyzzy)");
});

it("finds glossary terms of any length, and prefers table words with the same key", () => {
  const vector = Float32Array.of(3, 4);
  const term = "一二三四五六七八九十";
  const withTerms = new Vocabulary(lexicon, [
    [term, vector],
    ["生命", vector],
  ]);
  expect(formatTokens(withTerms.segment(`${term}的`))).toBe(`${term} 的`);
  expect(withTerms.lookUp(term)).toMatchObject({ vector, norm: 5 });
  expect(withTerms.lookUp("生命")).toEqual(vocabulary.lookUp("生命"));
});

it("returns tokens that concatenate to the input", () => {
  const text = fc.string({ unit: fc.constantFrom(..."研究生命 x1，𩽾\n") });
  fc.assert(
    fc.property(text, text, (definition, word) => {
      expect(
        vocabulary
          .segment(definition, word)
          .map(({ key }) => key)
          .join(""),
      ).toBe(definition);
    }),
    { seed: 1 },
  );
});
