import { expect, it } from "vitest";
import { MIN_FREQUENCY, readCppJiebaDictionary, TOTAL_FREQUENCY } from "./dictionary.ts";

it("has the entry count and frequencies of cppjieba's main dictionary", () => {
  const userEntryCount = 4;
  const frequencies = Array.from(readCppJiebaDictionary(), ({ frequency }) => frequency).slice(
    0,
    -userEntryCount,
  );
  expect(frequencies).toHaveLength(348_982);
  expect(frequencies.reduce((a, b) => a + b)).toBe(TOTAL_FREQUENCY);
  expect(frequencies.reduce((a, b) => Math.min(a, b))).toBe(MIN_FREQUENCY);
});
