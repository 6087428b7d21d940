import * as fc from "fast-check";
import { Converter } from "opencc-js";
import hongKongPhrases from "opencc-js/dict/HKVariantsPhrases";
import simplifiedCharacters from "opencc-js/dict/STCharacters";
import simplifiedPhrases from "opencc-js/dict/STPhrases";
import traditionalCharacters from "opencc-js/dict/TSCharacters";
import traditionalPhrases from "opencc-js/dict/TSPhrases";
import taiwanPhrases from "opencc-js/dict/TWVariantsPhrases";
import { describe, expect, it } from "vitest";
import { foldScript } from "./fold-script.ts";

const parsePairs = (dictionary: string): string[][] => dictionary.split("|").map((pair) => pair.split(" "));

describe("foldScript", () => {
  it.each([
    ["這裡的頭髮很乾淨", "这里的头发很干净"],
    ["裏面有什麼", "里面有什么"],
    ["他看著書", "他看着书"],
    ["反覆找藉口", "反复找借口"],
    ["５Ｇ基站，Wi-Fi", "5G基站,Wi-Fi"],
    ["鮟鱇魚", "𩽾𩾌鱼"],
    ["\u2f08\uf900", "人岂"],
    ["", ""],
    ["\ud800\0🐟", "\ud800\0🐟"],
  ])("folds %j to %j", (text, key) => {
    expect(foldScript(text)).toBe(key);
  });

  it("distinguishes common characters that are not variants of each other", () => {
    const characters = [..."坏坯伙火向像相的得地做作那哪分份"];
    expect(new Set(characters.map(foldScript)).size).toBe(characters.length);
  });

  it("gives both sides of OpenCC's phrases one key", () => {
    const mismatches = [simplifiedPhrases, traditionalPhrases, taiwanPhrases, hongKongPhrases]
      .flatMap(parsePairs)
      .filter(([from, to]) => foldScript(from) !== foldScript(to));
    // The old spelling 坏 for 坯 (unfired clay) is not worth merging with 坏 (bad).
    expect(mismatches.filter(([, to]) => !to.includes("坯"))).toEqual([]);
  });

  const characters = [simplifiedCharacters, traditionalCharacters].flatMap(parsePairs).flat();

  it.each(["t", "tw", "hk"] as const)(
    "gives a character the key of its conversions to and from %s",
    (locale) => {
      const conversions = [Converter({ from: "cn", to: locale }), Converter({ from: locale, to: "cn" })];
      const mismatches = characters.filter((text) =>
        conversions.some((convert) => foldScript(convert(text)) !== foldScript(text)),
      );
      expect(mismatches).toEqual([]);
    },
  );

  it("is idempotent, and the same as folding each normalised character", () => {
    const unit = fc.oneof(fc.constantFrom(...characters), fc.string({ unit: "binary", maxLength: 1 }));
    fc.assert(
      fc.property(fc.string({ unit }), (text) => {
        const key = foldScript(text);
        expect(foldScript(key)).toBe(key);
        expect(Array.from(text.normalize("NFKC"), foldScript).join("")).toBe(key);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });
});
