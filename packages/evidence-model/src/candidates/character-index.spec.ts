import { hasLetter, Lexicon, splitSubwords } from "@xinci/lexicon";
import { VectorTable } from "@xinci/vectors";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { CharacterIndex } from "./character-index.ts";

const subword = fc.constantFrom("茶", "叶", "𩽾", "a", "ab", "5", "-");

it("finds the words that a scan of the table finds", () => {
  const words = fc.uniqueArray(fc.string({ unit: subword, maxLength: 6 }), { minLength: 1, maxLength: 60 });
  fc.assert(
    fc.property(words, subword, subword, (words, one, other) => {
      const index = new CharacterIndex(
        Lexicon.from(VectorTable.from(words, new Float32Array(words.length).fill(1), 1)),
      );
      const scan = (test) =>
        [...words.keys()].filter((row) => hasLetter(one) && test(splitSubwords(words[row])));
      expect([...index.findRows(one)]).toEqual(scan((subwords) => subwords.includes(one)));
      expect([...index.findRowsByAffix("first", one)]).toEqual(scan((subwords) => subwords[0] === one));
      expect([...index.findRowsByAffix("last", one)]).toEqual(scan((subwords) => subwords.at(-1) === one));
      expect(index.findRowsWithBoth(one, other)).toEqual(
        scan((subwords) => hasLetter(other) && subwords.includes(one) && subwords.includes(other)),
      );
    }),
    { seed: 1, numRuns: 100 },
  );
});
