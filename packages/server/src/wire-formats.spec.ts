import * as fc from "fast-check";
import { expect, it } from "vitest";
import { decodeBase64, encodeBase64, encodeNumbers } from "./wire-formats.ts";

const vectorArbitrary = fc.float32Array({ noNaN: true, noDefaultInfinity: true, minLength: 50 });

it("round-trips every float32 through JSON numbers and through base64", async () => {
  await fc.assert(
    fc.property(vectorArbitrary, (vector) => {
      const parsed = Float32Array.from(JSON.parse(JSON.stringify(encodeNumbers(vector))));
      // JSON has no negative zero.
      expect(parsed).toEqual(vector.map((value) => value + 0));
      expect(decodeBase64(encodeBase64(vector.subarray(1)), vector.length - 1)).toEqual(vector.slice(1));
    }),
    { seed: 1, numRuns: 300 },
  );
});

it("prints at most nine significant digits", () => {
  expect(JSON.stringify(encodeNumbers(Float32Array.of(0.1, -12.3, 0, 1)))).toBe(
    "[0.100000001,-12.3000002,0,1]",
  );
});

it("decodes little-endian values, and rejects a wrong dimension or a non-finite value", () => {
  expect(decodeBase64("AACAPwAAAMA=", 2)).toEqual(Float32Array.of(1, -2));
  expect(decodeBase64("AACAPwAAAMA=", 3)).toBeUndefined();
  expect(decodeBase64(encodeBase64(Float32Array.of(1, NaN)), 2)).toBeUndefined();
});
