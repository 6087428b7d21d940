import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { expect, it } from "vitest";
import { projectToPlane } from "./project-to-plane.ts";

it("agrees with a singular value decomposition of the centred unit vectors, up to sign", () => {
  const rows = Array.from({ length: 9 }, (_, row) =>
    Array.from({ length: 5 }, (_, axis) => (row + 1) * Math.sin(row * row + 3 * axis * row + axis)),
  );
  const centred = new Matrix(rows.map((row) => row.map((value) => value / Math.hypot(...row)))).center(
    "column",
  );
  const expected = centred.mmul(new SingularValueDecomposition(centred).rightSingularVectors);
  projectToPlane(rows.map((row) => Float32Array.from(row))).forEach(({ x, y }, index) => {
    expect(Math.abs(x)).toBeCloseTo(Math.abs(expected.get(index, 0)), 5);
    expect(Math.abs(y)).toBeCloseTo(Math.abs(expected.get(index, 1)), 5);
  });
});

it.each([1, 3])("projects %i copies of one vector to the origin", (count) => {
  const points = projectToPlane(Array(count).fill(Float32Array.of(1, 2)));
  expect(points).toEqual(Array(count).fill({ x: expect.closeTo(0), y: expect.closeTo(0) }));
});
