import { expect, it } from "vitest";
import { computeReferenceRanking, createRandomGenerator, createRandomTable } from "../test/fixtures.ts";
import { scoreVectors } from "./score-vectors.ts";

const table = createRandomTable(1200, 12);

it("gives a word's own vector 1, and a missing or zero vector 0", () => {
  const vectors = [table.row(0), undefined, new Float32Array(12), table.row(3)];
  const score = scoreVectors(
    table,
    vectors.map((vector, i) => ({ word: table.words[i], vector })),
  );
  expect(score).toEqual({ overlapAt10: 0.5, mrr: 0.5, cosine: expect.closeTo(0.5, 12) });
  expect(scoreVectors(table, [])).toEqual({ overlapAt10: 0, mrr: 0, cosine: 0 });
});

it("matches a reference implementation at increasing noise levels", () => {
  const random = createRandomGenerator(4);
  table.words.slice(0, 40).forEach((word, index) => {
    const vector = table.row(index).map((value) => value + (random() * index) / 5);
    const findTopTen = (query: Float32Array) =>
      computeReferenceRanking(table, query)
        .map((row) => row.word)
        .filter((other) => other !== word)
        .slice(0, 10);
    const trueNeighbours = findTopTen(table.row(index));
    const ranking = computeReferenceRanking(table, vector);
    const rankIndex = ranking.findIndex((row) => row.word === word);
    expect(scoreVectors(table, [{ word, vector }])).toEqual({
      overlapAt10: findTopTen(vector).filter((other) => trueNeighbours.includes(other)).length / 10,
      mrr: 1 / (rankIndex + 1),
      cosine: expect.closeTo(ranking[rankIndex].similarity, 12),
    });
  });
});

it("rejects a word that the table lacks", () => {
  expect(() => scoreVectors(table, [{ word: "水", vector: undefined }])).toThrow('"水" is not in the table');
});
