import { describe, expect, it } from "vitest";
import { chooseFrequencies } from "./choose-frequencies.ts";

/** Pads the total frequency to 1,000,000. */
function createDictionary(frequencies: Record<string, number>): Map<string, number> {
  const sum = Object.values(frequencies).reduce((a, b) => a + b);
  return new Map([...Object.entries(frequencies), ["的", 1_000_000 - sum]]);
}

describe("chooseFrequencies", () => {
  it("exceeds the best split by the safety factor", () => {
    // The path 云, 猫 has the probability of one word of frequency 100.
    expect(chooseFrequencies(["云猫"], createDictionary({ 云: 10_000, 猫: 10_000 })).get("云猫")).toBe(202);
  });

  it("outscores a word that overlaps either boundary", () => {
    const parts = { 云: 1000, 猫: 1000 };
    expect(
      chooseFrequencies(["云猫"], createDictionary({ ...parts, 白: 4000, 白云: 2000 })).get("云猫"),
    ).toBe(1000);
    expect(
      chooseFrequencies(["云猫"], createDictionary({ ...parts, 毛: 4000, 猫毛: 1000 })).get("云猫"),
    ).toBe(500);
  });

  it("never lowers the frequency of a dictionary word", () => {
    expect(chooseFrequencies(["云猫"], createDictionary({ 云猫: 50_000 })).get("云猫")).toBe(50_000);
  });

  it("limits the increase to 2% of the total", () => {
    const words = Array.from({ length: 1000 }, (_, index) => `${String.fromCharCode(0x4e00 + index)}猫`);
    const prefixes = Object.fromEntries(words.map((word) => [word[0], 500]));
    const frequencies = chooseFrequencies(words, createDictionary({ ...prefixes, 毛: 1000, 猫毛: 5000 }));
    const addedFrequency = [...frequencies.values()].reduce((a, b) => a + b);
    expect(addedFrequency).toBeGreaterThan(10_000);
    expect(addedFrequency).toBeLessThan(25_000);
  });
});
