import { addScaled, dot, Lexicon, scaleToNorm, Vocabulary } from "@xinci/lexicon";
import { expect, it } from "vitest";
import { createToyLanguage } from "../../test/toy-language.ts";
import { DEFAULT_SETTINGS } from "../settings.ts";
import { CandidateRetriever } from "./candidate-retriever.ts";

const { table } = createToyLanguage();
const fullLexicon = Lexicon.from(table);
const retrieveCandidates = (entry, lexicon = fullLexicon) =>
  new CandidateRetriever(lexicon, { ...DEFAULT_SETTINGS, kin: 36 }).retrieveCandidates(
    entry,
    new Vocabulary(lexicon),
  ).candidates;
const listKeys = (candidates, kind) =>
  candidates.filter((candidate) => candidate.kind === kind && !candidate.text).map(({ key }) => key);

it("finds definition words, usage words, substrings, subword centroids and lexical neighbours", () => {
  const candidates = retrieveCandidates({
    word: "江河湖",
    definitions: ["海溪，鼯，松。"],
    examples: ["牛羊。"],
  });
  expect(listKeys(candidates, "definition").sort()).toEqual(["松", "海溪", "牛羊"]);
  expect(candidates.filter(({ mention }) => mention?.isUsage).map(({ key }) => key)).toEqual(["牛羊"]);
  expect(listKeys(candidates, "substring")).toEqual(["河湖", "江河", "湖", "河", "江"]);
  expect(listKeys(candidates, "first")).toEqual(["江", "江河"]);
  expect(listKeys(candidates, "kin").sort()).toEqual(
    table.words.filter((word) => /[江河湖]/.test(word)).sort(),
  );
});

it("computes a centroid for each span of the texts", () => {
  const entry = { word: "鼯鼷", definitions: ["海溪,松柏。"], examples: ["牛羊鼯鼷,,,米茶,,,,,刀枪"] };
  const centroids = retrieveCandidates(entry).filter(({ text }) => text);
  expect(
    Object.fromEntries(centroids.map(({ text }) => [text.span, text.words.map(({ key }) => key)])),
  ).toEqual({
    definitions: ["海溪", "松柏"],
    firstClause: ["海溪"],
    narrowWindow: ["牛羊"],
    wideWindow: ["牛羊", "米茶"],
    usages: ["牛羊", "米茶", "刀枪"],
  });
  const [first, second] = centroids[0].text.words;
  const expected = addScaled(
    scaleToNorm(table.get("海溪"), first.weight),
    scaleToNorm(table.get("松柏")),
    second.weight,
  );
  expect(dot(scaleToNorm(centroids[0].vector), scaleToNorm(expected))).toBeCloseTo(1, 5);
});

it("excludes the row of a training target, as if the table lacked it", () => {
  const entry = { word: "江河", definitions: ["江河，湖海。"] };
  const [actual, expected] = [
    retrieveCandidates(entry),
    retrieveCandidates(entry, fullLexicon.without([entry.word])),
  ].map(
    (candidates) =>
      new Map(
        candidates.map((candidate) => [
          `${candidate.kind} ${candidate.text?.span ?? candidate.key}`,
          candidate,
        ]),
      ),
  );
  expect([...actual.keys()].sort()).toEqual([...expected.keys()].sort());
  for (const [name, candidate] of actual) {
    const other = expected.get(name);
    expect(candidate.wordCount).toBe(other.wordCount);
    expect(dot(scaleToNorm(candidate.vector), scaleToNorm(other.vector))).toBeCloseTo(1, 5);
    // Features 0 and 2 are inverse word counts.
    for (const index of [0, 2])
      expect(candidate.characterFeatures?.[index]).toBe(other.characterFeatures?.[index]);
  }
});

it("scores a candidate higher if its differing character is similar to the headword's", () => {
  const candidates = retrieveCandidates({ word: "江鼯河", definitions: ["湖，松。"] });
  const getSimilarity = (key) => candidates.find((candidate) => candidate.key === key).characterFeatures[4];
  expect(getSimilarity("湖")).toBeGreaterThan(getSimilarity("松") + 0.2);
});

it("returns no candidates if the table has no character of the entry", () => {
  expect(retrieveCandidates({ word: "鼯鼷", definitions: ["qqq，鼱。"] })).toEqual([]);
});
