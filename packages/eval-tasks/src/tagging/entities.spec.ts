import * as fc from "fast-check";
import { expect, it } from "vitest";
import { findEntities, scoreEntities } from "./entities.ts";
import seqeval from "./seqeval.fixture.json";

it.each(seqeval)("scores random tags as seqeval does, case %#", ({ truth, predicted, scores }) => {
  const { byType, ...overall } = scoreEntities(
    ...[truth, predicted].map((lines) => lines.map((line) => line.split(" "))),
  );
  const actual = { ...byType, "micro avg": overall };
  expect(Object.keys(actual).sort()).toEqual(Object.keys(scores).sort());
  for (const [name, { precision, recall, f1, support }] of Object.entries(actual))
    expect([precision, recall, f1, support]).toEqual(scores[name].map((value) => expect.closeTo(value, 12)));
});

it("recovers the entities that were written as BIO tags", async () => {
  const span = fc.record({
    type: fc.constantFrom(undefined, "PER", "O", "I-x"),
    size: fc.integer({ min: 1, max: 3 }),
  });
  await fc.assert(
    fc.property(fc.array(span), (spans) => {
      const [tags, entities] = [[], []];
      for (const { type, size } of spans) {
        if (type) entities.push({ type, start: tags.length, end: tags.length + size });
        for (let index = 0; index < size; index++)
          tags.push(type ? `${index === 0 ? "B" : "I"}-${type}` : "O");
      }
      expect(findEntities(tags)).toEqual(entities);
    }),
    { seed: 1 },
  );
});

it("scores 0 where there is no entity, and rejects other tags and unequal lengths", () => {
  expect(scoreEntities([["O"]], [["O"]])).toEqual({ precision: 0, recall: 0, f1: 0, support: 0, byType: {} });
  expect(() => findEntities(["M-PER"])).toThrow('"M-PER" is not an entity tag');
  expect(() => scoreEntities([["O"]], [["O", "O"]])).toThrow("differ in length");
});
