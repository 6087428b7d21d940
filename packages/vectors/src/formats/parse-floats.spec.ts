import * as fc from "fast-check";
import { expect, it } from "vitest";
import { finiteFloat, SEEDED } from "../../test/fixtures.ts";
import { parseFloats } from "./parse-floats.ts";

function parseText(text: string, count = 1): number[] | undefined {
  const values = new Float32Array(count);
  return parseFloats(Buffer.from(`${text}\n`), 0, text.length, values, 0, count) ? [...values] : undefined;
}

function parseWithNumber(text: string): number[] | undefined {
  const value = Math.fround(Number(text));
  return text !== "" && Number.isFinite(value) ? [value] : undefined;
}

it("reads every common notation", () => {
  expect(parseText(" +1\t-.5  2. 1E2 25e-2 -0.00 ", 6)).toEqual([1, -0.5, 2, 100, 0.25, -0]);
});

it.each([
  "",
  "-",
  ".",
  "1e",
  "1e+",
  "--1",
  "1-1",
  "1.2.3",
  "1,5",
  "0x10",
  "nan",
  "inf",
  "1e39",
  "1 2",
  "1\0",
])("rejects %j", (text) => expect(parseText(text)).toBeUndefined());

it.each([
  "1.000000059604644775390625",
  "1.0000000596046449",
  "16777217.000000001",
  "3.4028235e38",
  "7.1e-46",
  "1e-999",
  "0e999",
  `0.${"3".repeat(400)}`,
])("rounds the hard case %s as Number does", (text) =>
  expect(parseText(text)).toEqual(parseWithNumber(text)),
);

it("agrees with Number on valid and invalid numerals", async () => {
  const numeral = fc.oneof(
    finiteFloat.map(String),
    fc
      .tuple(fc.double({ min: -99, max: 99, noNaN: true }), fc.nat(20))
      .map(([x, digits]) => x.toFixed(digits)),
    fc.stringMatching(/^[-+]?\d{0,12}\.?\d{0,20}(e[-+]?\d{1,2})?$/),
    fc.string({ unit: fc.constantFrom(..."0159.-+eE"), maxLength: 7 }),
  );
  await fc.assert(
    fc.property(numeral, (text) => void expect(parseText(text)).toEqual(parseWithNumber(text))),
    { ...SEEDED, numRuns: 10_000 },
  );
});
