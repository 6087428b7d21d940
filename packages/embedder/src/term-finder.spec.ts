import * as fc from "fast-check";
import { expect, it } from "vitest";
import { TermFinder } from "./term-finder.ts";

it("finds what a search for each term finds", async () => {
  const unit = fc.constantFrom("茶", "叶", "𩽾");
  await fc.assert(
    fc.property(
      fc.uniqueArray(fc.string({ unit, minLength: 1, maxLength: 4 })),
      fc.string({ unit }),
      (terms, text) => {
        const finder = new TermFinder(new Map(terms.map((term) => [term, term])));
        expect(finder.findIn(text).sort()).toEqual(terms.filter((term) => text.includes(term)).sort());
      },
    ),
    { seed: 1 },
  );
});
