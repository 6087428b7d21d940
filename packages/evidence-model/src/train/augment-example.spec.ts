import { Random } from "@xinci/core";
import { expect, it } from "vitest";
import { createToyLanguage } from "../../test/toy-language.ts";
import { DEFAULT_SETTINGS } from "../settings.ts";
import { augmentExample, sampleVariant, VARIANT_PROBABILITIES } from "./augment-example.ts";
import { TableDataset } from "./table-dataset.ts";

const toy = createToyLanguage();
const dataset = new TableDataset(toy.set, DEFAULT_SETTINGS);
const random = new Random("augmentation test");

it("samples variants with the stated probabilities", () => {
  const variants = Object.groupBy(Array.from({ length: 20_000 }), () => sampleVariant(random));
  for (const [variant, probability] of Object.entries(VARIANT_PROBABILITIES))
    expect(Math.abs(variants[variant].length / 20_000 - probability)).toBeLessThan(0.01);
});

it.each(["original", "misleading", "partlyMisleading", "opaque", "placeholder", "noDefinition"])(
  "never makes the target of a %s example a candidate",
  (variant) => {
    for (const target of dataset.targets) {
      const example = augmentExample(
        { ...target, definitions: [`${target.word},${target.definitions[0]}`] },
        variant,
        dataset,
        random,
      );
      expect(example.row).toBe(target.row);
      expect(
        dataset
          .retrieveCandidates(example)
          .candidates.filter(({ key, wordCount }) => key === target.word && !wordCount),
      ).toEqual([]);
    }
  },
);

it("names the target in an alias entry, and never chooses a held-out word", () => {
  const heldOut = new Set(toy.heldOut.map(({ word }) => word));
  for (const target of dataset.targets) {
    const { row, definitions } = augmentExample(target, "alias", dataset, random);
    expect(definitions[0]).toContain(toy.table.words[row]);
    expect(heldOut.has(toy.table.words[row])).toBe(false);
  }
});
