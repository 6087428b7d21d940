import * as fc from "fast-check";
import { expect, it } from "vitest";
import { cleanEntries } from "./entries/merge-entries.ts";
import { formatGlossary } from "./format-glossary.ts";
import { parseGlossary } from "./parse-glossary.ts";

it("escapes cells that a spreadsheet would evaluate", () => {
  expect(formatGlossary([{ word: "=绩效", definitions: ["+1\n二"] }], { format: "csv" })).toBe(
    `\ufeff词语,释义,别名,例句\n"'=绩效","'+1\n二",,\n`,
  );
});

it.each(["csv", "tsv", "jsonl"] as const)("writes %s that reads back equal", (format) => {
  const createText = (characters: string) =>
    fc.string({ unit: fc.constantFrom(...`云𩽾a=@+${characters}`), maxLength: 6 });
  const texts = fc.array(
    createText(' ,;"：。\n').map((text) => `${text}丁`),
    { maxLength: 3 },
  );
  const entry = fc.record({
    word: createText(",").map((text) => `${text}甲`),
    definitions: texts,
    examples: texts,
  });
  fc.assert(
    fc.property(fc.array(entry, { minLength: 1 }), (generated) => {
      const entries = cleanEntries(generated.map((item, index) => ({ ...item, aliases: [`乙${index}`] })));
      expect(parseGlossary(formatGlossary(entries, { format }), { name: `a.${format}` })).toEqual(entries);
    }),
    { seed: 1, numRuns: 200 },
  );
});
