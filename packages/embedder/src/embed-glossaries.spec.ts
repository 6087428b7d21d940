import { addScaled, Lexicon, type Encoder } from "@xinci/lexicon";
import { VectorTable } from "@xinci/vectors";
import { expect, it, vi } from "vitest";
import { embedGlossaries } from "./embed-glossaries.ts";

const lexicon = Lexicon.from(VectorTable.from(["茶", "车", "著名"], Float32Array.of(2, 0, 0, 2, 0, -2), 2));

/** The sum of the definition's known words. */
const encode: Encoder = Object.assign(
  async (entries, vocabulary) =>
    entries.map(({ word, definitions }) => {
      const tokens = vocabulary.segment(definitions.join(), word).filter(({ known }) => known);
      return {
        vector: tokens.reduce((sum, { known }) => addScaled(sum, known.vector, 1), new Float32Array(2)),
        confidence: tokens.length / 10,
        explain: () => tokens.map(({ key }) => ({ kind: "definition", text: key, weight: 1 })),
      };
    }),
  { readsTerms: true },
);

function embed(glossaries: Record<string, string>[], options = {}, encoder = encode) {
  const entries = glossaries.map((glossary) =>
    Object.entries(glossary).map(([word, text]) => ({ word, definitions: [text] })),
  );
  return embedGlossaries(entries, { lexicon, encode: encoder }, options);
}

const getVectorValues = (groups) => groups.map((rows) => rows.map((row) => row && [...row.vector]));

it("follows a chain of terms in any order, and gives no vector to a cycle of terms", async () => {
  const results = await embed([{ 丁: "丙", 丙: "乙", 甲: "茶茶", 乙: "甲", 戊: "己", 己: "戊" }]);
  expect(getVectorValues(results)).toEqual([[[2, 0], [2, 0], [2, 0], [2, 0], undefined, undefined]]);
});

it("gives terms that mention each other the same vectors in either order", async () => {
  const [[forward], [backward]] = await Promise.all([
    embed([{ 甲: "茶茶乙", 乙: "车甲" }]),
    embed([{ 乙: "车甲", 甲: "茶茶乙" }]),
  ]);
  expect(forward).toEqual(backward.toReversed());
  expect(forward[0].vector[0] / forward[0].vector[1]).toBeCloseTo(2);
});

it("shares a batch between glossaries, but not their terms", async () => {
  const spy = Object.assign(vi.fn(encode), { readsTerms: true });
  const results = await embed([{ 甲: "茶", 乙: "甲" }, { 甲: "车", 乙: "甲" }, { 乙: "甲" }], {}, spy);
  expect(getVectorValues(results)).toEqual([
    [
      [2, 0],
      [2, 0],
    ],
    [
      [0, 2],
      [0, 2],
    ],
    [undefined],
  ]);
  expect(spy.mock.calls.map(([entries]) => entries.length)).toEqual([3, 1, 1]);
});

it("returns the confidence and, with `explain`, the evidence in the table's spelling", async () => {
  const [[plain]] = await embed([{ 甲: "著名茶" }]);
  expect(plain).toEqual({ word: "甲", vector: expect.any(Float32Array), confidence: 0.2 });
  const [[explained]] = await embed([{ 甲: "著名茶" }], { explain: true });
  expect(explained.evidence.map(({ text }) => text)).toEqual(["著名", "茶"]);
});

it("gives the same vectors with `onDisk`, and reports monotonic progress", async () => {
  const glossary = Object.fromEntries(
    Array.from({ length: 1200 }, (_, index) => [
      `词${index}号`,
      `${"茶".repeat(index % 7)}车词${index >> 1}号`,
    ]),
  );
  const onProgress = vi.fn<(...args: never[]) => void>();
  const results = await embed([glossary], { onDisk: true, onProgress });
  expect(getVectorValues(results)).toEqual(getVectorValues(await embed([glossary])));
  const fractions = onProgress.mock.calls.map(([done, total]) => done / total);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.indexOf(1)).toBe(fractions.length - 1);
});
