import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ndcg, spearman } from "./ranking.ts";
import reference from "./reference.json";

test.each(reference.spearman)("Spearman's rho agrees with SciPy, case %#", ({ a, b, rho }) => {
  expect(spearman(a, b)).toBeCloseTo(rho, 12);
});

test.each(reference.ndcg)("NDCG agrees with scikit-learn, case %#", ({ gains, at5, at10 }) => {
  expect(ndcg(gains, gains, 5)).toBeCloseTo(at5, 12);
  expect(ndcg(gains.slice(0, 10), gains.toReversed(), 10)).toBeCloseTo(at10, 12);
});

test("rho depends on rank order only", async () => {
  const property = fc.property(
    fc.uniqueArray(fc.integer({ min: -999, max: 999 }), { minLength: 2 }),
    (values) => {
      expect(
        spearman(
          values,
          values.map((value) => -(value ** 3)),
        ),
      ).toBeCloseTo(-1, 12);
    },
  );
  await fc.assert(property, { seed: 1 });
});

test("rho is undefined for a constant list, and rejects lists of different lengths", () => {
  expect(spearman([1, 2, 3], [0, 0, 0])).toBeNaN();
  expect(() => spearman([1, 2], [1])).toThrow("2 and 1 values");
});
