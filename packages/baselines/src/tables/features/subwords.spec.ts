import { expect, it } from "vitest";
import { getRadical, getStrokes } from "./strokes-and-radicals.ts";
import {
  buildCharacterAndRadicalFeatures,
  getCharacterNgrams,
  buildStrokeNgramFeatures,
  getStrokeNgrams,
} from "./subwords.ts";

function getFeatureLists(findFeatures, words) {
  const { names, listStarts, listItems } = findFeatures({ words });
  const rows = [...words, ...names];
  return Array.from(listStarts.slice(1), (end, i) =>
    Array.from(listItems.slice(listStarts[i], end), (row) => rows[row]),
  );
}

it("takes fastText's n-grams by code point", () => {
  const ngrams = ["<𠀀", "<𠀀词", "𠀀", "𠀀词", "𠀀词>", "词", "词>"];
  expect(getCharacterNgrams("𠀀词")).toEqual(ngrams.map((ngram) => `n-gram ${ngram}`));
});

it("classifies strokes as dictionaries do, in either script", () => {
  expect([..."札打心河国國a"].map(getStrokes)).toEqual([
    "12345",
    "12112",
    "4544",
    "44112512",
    "25112141",
    "25112141",
    "",
  ]);
});

it("finds radicals, in either script", () => {
  expect([..."河照木語𠀀"].map(getRadical)).toEqual(["氵", "灬", "木", "讠", undefined]);
});

it("extends stroke n-grams across characters", () => {
  const ngrams = [...getStrokeNgrams("大人")].map((ngram) => ngram.toString(6));
  expect(ngrams.sort()).toEqual(["134", "1343", "13434", "343", "3434", "434"]);
});

it("gives cw2vec a word's own row and the n-grams that it shares", () => {
  expect(getFeatureLists(buildStrokeNgramFeatures, ["大人", "大", "DNA"])).toEqual([
    ["大人", "strokes 134"],
    ["大", "strokes 134"],
    ["DNA"],
  ]);
});

it("gives JWE a list of characters and a list of radicals", () => {
  expect(getFeatureLists(buildCharacterAndRadicalFeatures, ["江河", "DNA"])).toEqual([
    ["character 江", "character 河"],
    [],
    ["radical 氵", "radical 氵"],
    [],
  ]);
});
