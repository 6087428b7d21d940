import { expect, test } from "vitest";
import { createUnitVector } from "../../test/word-fixtures.ts";
import { relativeDistances } from "./relative-distances.ts";

const createVectors = (...angles) => angles.map((angle) => Float32Array.from(createUnitVector(angle)));

test("matches a worked example", () => {
  const { within, between, ratio, matrix } = relativeDistances(createVectors(0, 60), createVectors(180));
  expect([within, between, ratio, ...matrix[0]]).toEqual(
    [0.5, 1.75, 2 / 7, 0, 2 / 7].map((value) => expect.closeTo(value, 5)),
  );
});

test("the ratio does not reward vectors that are all close together", () => {
  expect(relativeDistances(createVectors(0, 1, 2), createVectors(0, 1, 2)).ratio).toBeGreaterThan(1);
  expect(() => relativeDistances(createVectors(0), createVectors(1))).toThrow("2 vectors in the group");
});
