import { expect, it } from "vitest";
import { wholeNumber } from "./options.ts";

it("accepts only integers that reach the minimum", () => {
  expect(["0", " 12 ", "2e5"].map((text) => wholeNumber(0)(text))).toEqual([0, 12, 200_000]);
  for (const text of ["", " ", "-1", "1.5", "10k", "1,000", "1e99"])
    expect(() => wholeNumber(0)(text)).toThrow("at least 0");
  expect(() => wholeNumber()("0")).toThrow("at least 1");
});
