import * as fc from "fast-check";
import { expect, it } from "vitest";
import { finiteFloat, createRandomGenerator, SEEDED } from "../../test/fixtures.ts";
import { formatFloats, MAX_FLOAT_BYTES } from "./format-floats.ts";

function formatValues(...values: number[]): string {
  const bytes = Buffer.alloc(values.length * MAX_FLOAT_BYTES);
  return bytes.toString(
    "latin1",
    1,
    formatFloats(Float32Array.from(values), 0x20, new DataView(bytes.buffer), 0),
  );
}

function expectShortestRoundTrip(value: number): void {
  const text = formatValues(value);
  expect(Math.fround(Number(text))).toBe(value);
  const digits = text.replace(/e.*|\D/g, "").replace(/^0+|0+$/g, "").length;
  expect(digits > 1 && Math.fround(Number(value.toPrecision(digits - 1))) === value).toBe(false);
}

it("writes a value as it was read", () => {
  const text = "0.12 -1 0 -0 10 999.5 20.12345 0.000001 -0.123456 1000 1e-20 3.4028235e+38 1e-45";
  expect(formatValues(...text.split(" ").map(Number))).toBe(text);
});

it("round-trips any float32 in the fewest digits", async () => {
  await fc.assert(fc.property(finiteFloat, expectShortestRoundTrip), { ...SEEDED, numRuns: 2000 });
});

it("round-trips values of magnitudes from 1e-6 to 1e4", () => {
  const random = createRandomGenerator(2);
  for (let i = 0; i < 10_000; i++) expectShortestRoundTrip(Math.fround(random() * 10 ** ((i % 11) - 6)));
});
