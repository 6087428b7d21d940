import { expect, test } from "vitest";
import { createEntries, createTable, createUnitVector } from "../../test/word-fixtures.ts";
import {
  scoreDomainGeometry,
  scoreHumanSimilarity,
  scoreReconstruction,
  scoreRelatedHits,
  scoreSynonymRecall,
  splitPairSides,
} from "../index.ts";

/** The rows 1 to 30 are words of one distinct character, 5° apart. Row 0, 电脑, is at 0°. */
const words = ["电脑", ...Array.from({ length: 30 }, (_, index) => String.fromCharCode(0x3400 + index))];
const rows = Object.fromEntries(words.map((word, row) => [word, createUnitVector(5 * row)]));
const table = createTable(rows);
const inferAngles = (angles) =>
  new Map(Object.entries(angles).map(([word, angle]) => [word, Float32Array.from(createUnitVector(angle))]));

test("synonym recall divides by the synonyms in the table, at most ten, and scores no vector as zero", () => {
  const synonymSets = [
    ["电脑", words[2], "计算机"],
    ["电脑", words[11]],
    words.slice(15),
    [words[1], "未知"],
    [words[3], words[4]],
  ];
  const inferred = inferAngles({ 电脑: 0, [words[30]]: 150, [words[1]]: 5 });
  const scoredWords = ["电脑", words[30], words[1], words[3]];
  expect(scoreSynonymRecall(table, inferred, { words: scoredWords, synonymSets })).toEqual({
    recallAt10: 0.5,
    wordCount: 3,
    recalls: [0.5, 1, 0],
  });
});

test("a hit is a related word, in either script, among the five nearest rows other than the word's own", () => {
  const entries = [
    { word: "电脑", related: [words[5]] },
    { word: "甲", related: [words[5]] },
    { word: "乙", related: ["電腦"] },
    { word: "丙", related: [words[1]] },
  ];
  expect(scoreRelatedHits(table, inferAngles({ 电脑: 0, 甲: 0, 乙: 0 }), entries)).toEqual({
    hitAt5: 0.5,
    wordCount: 4,
    hits: [true, false, true, false],
  });
});

test("human similarity infers each defined side of the known pairs, and pools the sides", () => {
  const [a, b, c] = [words[0], words[2], words[12]];
  const pairs = [
    { first: a, second: b, score: 3 },
    { first: a, second: c, score: 1 },
    { first: a, second: "未知", score: 2 },
  ];
  const sides = splitPairSides(table, pairs, createEntries(a, c, "未知"));
  expect(sides).toEqual([
    { entries: createEntries(a), pairs: pairs.slice(0, 2) },
    { entries: createEntries(c), pairs: [{ first: c, second: a, score: 1 }] },
  ]);
  expect(scoreHumanSimilarity(table, [inferAngles({ [a]: 0 }), new Map()], sides)).toEqual({
    spearman: expect.closeTo(Math.sqrt(3) / 2, 10),
    pairs: 3,
    cosines: [expect.closeTo(0.9848, 4), expect.closeTo(0.5, 6), 0],
    ratings: [3, 1, 1],
  });
});

test("reconstruction is reported by frequency band and for words without a lexical neighbour", () => {
  const padding = Array.from({ length: 10_000 }, (_, index) => [`w${index}`, createUnitVector(270)]);
  const largeTable = createTable({ ...rows, ...Object.fromEntries(padding), 电话: createUnitVector(1) });
  const score = scoreReconstruction(largeTable, inferAngles({ 電腦: 0, [words[15]]: 75 }), [
    "電腦",
    words[15],
    "电话",
  ]);
  expect(score).toMatchObject({
    wordCount: 3,
    mrr: expect.closeTo(2 / 3, 6),
    withoutLexicalNeighbour: { wordCount: 1, overlapAt10: 1 },
    bands: [
      { minRank: 1, maxRank: 10_000, wordCount: 2, overlapAt10: 1 },
      { minRank: 10_001, maxRank: largeTable.size, wordCount: 1, overlapAt10: 0 },
    ],
  });
});

test("domain geometry compares collapsed terms with their true vectors, ignoring their own rows", () => {
  const inferred = inferAngles({ [words[0]]: 1, [words[12]]: 1, 甲: 1, 乙: 1 }).set("丙", undefined);
  expect(scoreDomainGeometry(table, inferred)).toEqual({
    termCount: 4,
    crowding: expect.closeTo(0.3, 10),
    crowdingByTerm: [0.3, 0.3, 0.3, 0.3],
    knownCount: 2,
    knownCrowding: expect.closeTo(0.1, 10),
    trueCrowding: 0,
    pairwiseCosine: expect.closeTo(1, 6),
    truePairwiseCosine: expect.closeTo(0.5, 6),
    pairwiseExcess: expect.closeTo(0.5, 6),
  });
});
