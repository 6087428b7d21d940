import { Random } from "@xinci/core";
import { expect, test } from "vitest";
import reference from "./tsne.fixture.json";
import { computeAffinities, computeGradient, projectTsne } from "./tsne.ts";

const referenceVectors = reference.vectors.map((values) => Float32Array.from(values));
/** In the order of scikit-learn's condensed matrices. */
const indexPairs = referenceVectors.flatMap((_, i) =>
  [...referenceVectors.keys()].slice(i + 1).map((j) => [i, j]),
);
const computeDistance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

test("the affinities and the gradient equal scikit-learn's", () => {
  const affinities = computeAffinities(referenceVectors, reference.perplexity);
  expect(indexPairs.map(([i, j]) => affinities[j][i])).toEqual(
    reference.affinities.map((value) => expect.closeTo(value, 5)),
  );
  expect([...computeGradient(affinities, Float64Array.from(reference.coordinates), 1)]).toEqual(
    reference.gradient.map((value) => expect.closeTo(value, 5)),
  );
});

test("reaches a divergence as low as scikit-learn's", async () => {
  const divergences = [];
  for (let seed = 0; seed < 9; seed++) {
    const points = await projectTsne(referenceVectors, { perplexity: reference.perplexity, seed });
    const kernels = indexPairs.map(([i, j]) => 1 / (1 + computeDistance(points[i], points[j]) ** 2));
    const kernelSum = 2 * kernels.reduce((sum, kernel) => sum + kernel);
    const terms = reference.affinities.map(
      (p, pair) => p && 2 * p * Math.log((p * kernelSum) / kernels[pair]),
    );
    divergences.push(terms.reduce((sum, term) => sum + term));
  }
  expect(divergences.sort((a, b) => a - b)[4]).toBeLessThan(1.15 * reference.medianDivergence);
});

test("separates clusters regardless of the vectors' norms, reproducibly for a seed", async () => {
  const random = new Random("tsne");
  const vectors = Array.from({ length: 30 }, (_, row) =>
    Float32Array.from(
      { length: 10 },
      (_, axis) => (Number(axis === row % 3) + random.nextNormal() / 10) * (row + 1),
    ),
  );
  const points = await projectTsne(vectors);
  points.forEach((point, row) => {
    const nearest = [...points.keys()].sort(
      (a, b) => computeDistance(point, points[a]) - computeDistance(point, points[b]),
    );
    expect(nearest.slice(0, 5).map((other) => other % 3)).toEqual(Array(5).fill(row % 3));
  });
  expect(await projectTsne(vectors)).toEqual(points);
  await expect(projectTsne(vectors.slice(0, 2))).rejects.toThrow("from 4 to 5000");
});
