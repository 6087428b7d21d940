import { expect, it } from "vitest";
import { stackRows } from "../ops.ts";
import { fitRidge } from "./ridge.ts";

it("solves a worked example", () => {
  // XᵀX + I = [[3, 1], [1, 3]] and Xᵀy = [4, 5].
  const { data } = fitRidge(
    stackRows(
      [
        [1, 0],
        [0, 1],
        [1, 1],
      ],
      2,
    ),
    stackRows([[1], [2], [3]], 1),
    1,
  );
  expect([...data]).toEqual([7 / 8, 11 / 8]);
});
