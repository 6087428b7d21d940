import { Random } from "@xinci/core";
import { Lexicon, norm } from "@xinci/lexicon";
import { VectorTable } from "@xinci/vectors";
import { expect, it } from "vitest";
import { createWhitener } from "./whitening.ts";

const DIMENSION = 64;

/** Axis 0 has 9 times the variance of the others. */
function createLexicon(rowCount) {
  const random = new Random("whitening test");
  const values = Float32Array.from(
    { length: rowCount * DIMENSION },
    (_, index) => random.nextNormal() * (index % DIMENSION === 0 ? 3 : 1),
  );
  return Lexicon.from(
    VectorTable.from(
      Array.from({ length: rowCount }, (_, row) => `w${row}`),
      values,
      DIMENSION,
    ),
  );
}

const offset = Float32Array.from({ length: DIMENSION }, (_, axis) => Number(axis < 2));

it("scales a principal component by its relative variance to the power -exponent, and keeps the norm", () => {
  const whitened = createWhitener(createLexicon(4000))(offset, 0.5);
  // Normalising the rows lowers the variance ratio from 9 to about 7.5.
  expect(whitened[0] / whitened[1]).toBeGreaterThan(9 ** -0.5);
  expect(whitened[0] / whitened[1]).toBeLessThan(6 ** -0.5);
  expect(norm(whitened)).toBeCloseTo(Math.SQRT2, 5);
});

it("leaves vectors unchanged in a table that is too small to estimate the components", () => {
  expect(createWhitener(createLexicon(500))(offset, 0.5)).toEqual(offset);
});
