import { Lexicon } from "@xinci/lexicon";
import { VectorTable } from "@xinci/vectors";
import { expect, it } from "vitest";
import { scoreGeometry, scoreWords } from "./evaluation.ts";

// Thirty evenly spaced unit vectors in two dimensions: each word's ten nearest are the five on either side.
const words = [
  "红茶",
  "綠茶",
  ...Array.from({ length: 28 }, (_, index) => String.fromCharCode(0xac00 + index)),
];
words[15] = "茶几";
const createUnitVector = (step) =>
  Float32Array.of(Math.cos((step * Math.PI) / 15), Math.sin((step * Math.PI) / 15));
const lexicon = Lexicon.from(
  VectorTable.from(words, Float32Array.from(words.flatMap((_, index) => [...createUnitVector(index)])), 2),
);

it("scores words by whether they have a lexical neighbour, and by confidence quintile", async () => {
  const createExactRow = (row, confidence) => ({
    word: words[row],
    vector: createUnitVector(row),
    confidence,
  });
  const opposite = { word: "茶几", vector: createUnitVector(0), confidence: 0.1 };
  const vectors = [
    createExactRow(0, 0.5),
    createExactRow(1, 0.9),
    opposite,
    createExactRow(8, 0.3),
    createExactRow(9, 0.4),
  ];
  expect(await scoreWords(lexicon, [...vectors.map(({ word }) => word), words[20]], vectors)).toMatchObject({
    words: 6,
    overlapAt10: 4 / 6,
    withRelative: { words: 2, overlapAt10: 1 },
    withoutRelative: { words: 4, overlapAt10: 0.5 },
    mostSure: { words: 1, overlapAt10: 1 },
    leastSure: { words: 1, overlapAt10: 0 },
  });
});

it("omits the quintiles for a method without confidence", async () => {
  const vectors = words.map((word, row) => ({ word, vector: createUnitVector(row) }));
  expect(await scoreWords(lexicon, words, vectors)).not.toHaveProperty("mostSure");
});

it("compares the crowding and pairwise cosine of inferred and true vectors", async () => {
  const collapsedRows = [0, 10, 20].map((row) => ({ word: words[row], vector: createUnitVector(5.2) }));
  const unknownRow = { word: "奶茶", vector: createUnitVector(5.2) };
  expect(await scoreGeometry(lexicon, [...collapsedRows, unknownRow])).toEqual({
    crowding: expect.closeTo(0.3, 6),
    knownCrowding: expect.closeTo(0.2, 6),
    trueCrowding: 0,
    // The true vectors are 120 degrees apart.
    pairwiseExcess: expect.closeTo(1 - -0.5, 6),
  });
});
