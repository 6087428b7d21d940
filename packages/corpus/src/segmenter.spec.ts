import * as fc from "fast-check";
import { expect, test } from "vitest";
import { foldText } from "./code-units.ts";
import { Segmenter } from "./segmenter.ts";

const createText = (maxLength) => fc.string({ unit: fc.constantFrom(..."甲乙丙"), minLength: 1, maxLength });

test("finds the cost of the cheapest segmentation, as an exhaustive search does", async () => {
  const dictionary = fc.dictionary(createText(3), fc.integer({ min: 1, max: 15 }));
  const property = fc.property(dictionary, createText(8), (costs, text) => {
    const computeMinCost = (rest) =>
      rest === ""
        ? 0
        : Math.min(
            ...[...rest].map(
              (_, last) =>
                (costs[rest.slice(0, last + 1)] ?? (last === 0 ? 16 : Infinity)) +
                computeMinCost(rest.slice(last + 1)),
            ),
          );
    const segmenter = new Segmenter();
    for (const [word, cost] of Object.entries(costs)) segmenter.addWord(word, cost);
    expect(segmenter.segment(foldText(text), 0, text.length)).toBe(computeMinCost(text));
  });
  await fc.assert(property, { seed: 1 });
});
