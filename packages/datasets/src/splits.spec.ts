import * as fc from "fast-check";
import { expect, test } from "vitest";
import { flattenSplits } from "../test/fixtures.ts";
import { splitByGroup, deduplicateSplits } from "./splits.ts";

const getIdentity = (text) => text;
const items = Array.from({ length: 2000 }, (_, index) => `text ${index}`);
const splitTexts = (texts, options) =>
  deduplicateSplits(
    splitByGroup(texts, { dev: 0.1, test: 0.2, getGroup: getIdentity }, options),
    getIdentity,
    options,
  );

test("splits by the seed alone, in approximately the given fractions", () => {
  const splits = splitTexts(items, { seed: 3 });
  expect(Object.values(splits).map(({ length }) => Math.round(length / 200))).toEqual([7, 1, 2]);
  expect(splitTexts(items.toReversed(), { seed: 3 })).toEqual(splits);
  expect(
    splitTexts(items, { seed: 4 }).test.filter((item) => splits.test.includes(item)).length,
  ).toBeLessThan(130);
});

test("a smaller size is a prefix of a larger one", () => {
  const { train, dev } = splitTexts(items, {});
  expect(splitTexts(items, { sizes: { train: 5, test: 0 } })).toEqual({
    train: train.slice(0, 5),
    dev,
    test: [],
  });
  expect(() => splitTexts(items, { sizes: { dev: -1 } })).toThrow("0 or more");
});

test("keeps every text exactly once, whatever its spacing and width, and keeps all test texts", async () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom("a", "ａ", " ", "词"), maxLength: 4 }));
  const normaliseAll = (list) => list.map((text) => text.replaceAll("ａ", "a").replaceAll(" ", "")).sort();
  const property = fc.property(fc.record({ train: texts, dev: texts, test: texts }), (splits) => {
    const deduplicated = deduplicateSplits(splits, getIdentity, {});
    expect(normaliseAll(flattenSplits(deduplicated))).toEqual([
      ...new Set(normaliseAll(flattenSplits(splits))),
    ]);
    expect(normaliseAll(deduplicated.test)).toEqual([...new Set(normaliseAll(splits.test))]);
  });
  await fc.assert(property, { seed: 1 });
});
