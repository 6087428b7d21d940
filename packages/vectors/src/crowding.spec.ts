import * as fc from "fast-check";
import { expect, test } from "vitest";
import { computeCrowding, computeMeanPairwiseCosine } from "./crowding.ts";
import { dot, norm } from "./search/dot.ts";

const computeCosine = (a, b) => dot(a, b) / (norm(a) * norm(b)) || 0;
const computeMean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const createVectors = (count, seed) =>
  Array.from({ length: count }, (_, row) =>
    Float32Array.from({ length: 6 }, (__, axis) => Math.sin((seed + row * 6 + axis) ** 2)),
  );

test("crowding equals a brute-force search of the extended table", async () => {
  const count = fc.integer({ min: 2, max: 30 });
  const property = fc.property(count, count, fc.integer({ min: 1, max: 12 }), (termCount, rowCount, k) => {
    const [vectors, rows] = [createVectors(termCount, 1), createVectors(rowCount, 1000)];
    const findNearest = (query, candidates) =>
      candidates
        .filter((vector) => vector !== query)
        .map((vector) => ({ vector, similarity: computeCosine(query, vector) }))
        .sort((a, b) => b.similarity - a.similarity)
        .slice(0, k);
    const fractions = vectors.map((query) =>
      computeMean(
        findNearest(query, [...rows, ...vectors]).map(({ vector }) => Number(vectors.includes(vector))),
      ),
    );
    const tableNeighbours = vectors.map((query) => findNearest(query, rows));
    expect(computeCrowding(vectors, { k, tableNeighbours })).toEqual({
      mean: expect.closeTo(computeMean(fractions), 10),
      fractions,
    });
    const sample = { k, tableNeighbours: [tableNeighbours[1]], queryIndices: [1] };
    expect(computeCrowding(vectors, sample).mean).toBe(fractions[1]);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("crowding is 0 without terms, and requires one neighbour list per term", () => {
  expect(computeCrowding([], { tableNeighbours: [] }).mean).toBe(0);
  expect(() => computeCrowding(createVectors(2, 1), { tableNeighbours: [[]] })).toThrow("1 lists, but 2");
});

test("the mean pairwise cosine equals the mean over explicit pairs, with a zero vector among them", () => {
  const vectors = [...createVectors(9, 1), new Float32Array(6)];
  const cosines = vectors.flatMap((a, index) => vectors.slice(index + 1).map((b) => computeCosine(a, b)));
  expect(computeMeanPairwiseCosine(vectors)).toBeCloseTo(computeMean(cosines), 10);
  expect(computeMeanPairwiseCosine(vectors.slice(0, 1))).toBe(0);
});
