import * as fc from "fast-check";
import { expect, it } from "vitest";
import { SEEDED } from "../test/fixtures.ts";
import { StringInterner } from "./string-interner.ts";

it("assigns IDs in the order of a Set, also to substrings", async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.string({ unit: fc.constantFrom("茶", "叶", "\0", "𩽾"), maxLength: 3 }), {
        maxLength: 200,
      }),
      (words) => {
        const [interner, distinct] = [new StringInterner(), [...new Set(words)]];
        const actual = words.map((word) => interner.add(`茶${word}叶`, 1, 1 + word.length));
        expect(actual).toEqual(words.map((word) => distinct.indexOf(word)));
        expect([...words, "词"].map((word) => interner.find(word))).toEqual([...actual, -1]);
        expect(actual.map((id) => interner.word(id))).toEqual(words);
      },
    ),
    SEEDED,
  );
});

it("distinguishes words whose hashes collide", () => {
  const words = Array.from({ length: 300_000 }, (_, index) => `词${index.toString(36)}`);
  const interner = new StringInterner();
  expect([...words, ...words].every((word, index) => interner.add(word) === index % words.length)).toBe(true);
  expect(interner.size).toBe(words.length);
});
