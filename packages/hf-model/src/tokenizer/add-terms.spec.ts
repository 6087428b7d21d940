import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  countTokens,
  createByteLevelBpe,
  createTokenize,
  createUnigram,
  createWordPiece,
} from "../../test/models.ts";
import { addTerms } from "./add-terms.ts";
import { ModelTokenizer } from "./model-tokenizer.ts";

const TERMS = ["Pod", "内卷", "B站", "Kubelet", "Open RAN"];

describe.each([
  ["WordPiece", createWordPiece()],
  ["Unigram", createUnigram()],
  ["byte-level BPE", createByteLevelBpe()],
])("a %s tokenizer", (type, json) => {
  const extension = addTerms(new ModelTokenizer(json), TERMS);
  const [tokenizeBefore, tokenizeAfter] = [json, extension.json].map(createTokenize);
  const getId = (term) => countTokens(json) + extension.terms.indexOf(term);

  it.each(TERMS)("encodes %s as one token", (term) => {
    expect(tokenizeAfter(`我们用 ${term} 了`)).toContain(getId(term));
    const needsSpaces = term === "Pod" && type !== "WordPiece";
    expect(tokenizeAfter(`我们用${term}了`).includes(getId(term))).toBe(!needsSpaces);
    expect(extension.termsNeedingSpaces.includes(term)).toBe(needsSpaces);
  });

  it("leaves the tokens around a Chinese term unchanged", () => {
    const ids = tokenizeAfter("我们内卷了");
    expect(ids).toEqual([
      ...tokenizeBefore("我们"),
      getId("内卷"),
      ...tokenizeBefore("我们了").slice(tokenizeBefore("我们").length),
    ]);
  });

  it("tokenizes text without the terms as before, even where a word contains a short Latin term", async () => {
    const unit = fc.constantFrom(
      "Podcast",
      "iPod",
      "Pods",
      "内",
      "国",
      "了",
      "龘",
      "Kube",
      "Open",
      " ",
      "。",
      "\n",
      "1",
    );
    await fc.assert(
      fc.property(fc.string({ unit }), (text) => {
        expect(tokenizeAfter(text)).toEqual(tokenizeBefore(text));
      }),
      { seed: 1 },
    );
  });
});

it("keeps the ids of a Unigram tokenizer's added tokens when pieces are appended", () => {
  const first = addTerms(new ModelTokenizer(createUnigram()), ["Pod"]).json;
  const second = addTerms(new ModelTokenizer(first), ["内卷"]).json;
  const [tokenizeFirst, tokenizeSecond] = [first, second].map(createTokenize);
  expect(tokenizeSecond("Pod Podcast")).toEqual(tokenizeFirst("Pod Podcast"));
  expect(tokenizeSecond("内卷").at(-1)).toBe(countTokens(first));
});
