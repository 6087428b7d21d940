import * as fc from "fast-check";
import { expect, it } from "vitest";
import { splitLines } from "./split-lines.ts";

async function collectLines(chunks: string[], maxLength: number): Promise<string[]> {
  const lines = [];
  for await (const batch of splitLines(chunks, maxLength)) lines.push(...batch);
  return lines;
}

it("splits a long line after a sentence or a space, else between characters", async () => {
  expect(await collectLines(["一二。三四五 六七八九𠮷十"], 5)).toEqual([
    "一二。",
    "三四五",
    "六七八九",
    "𠮷十",
  ]);
});

it("yields well-formed lines within maxLength that do not depend on the chunks", async () => {
  const chunk = fc.string({ unit: fc.constantFrom(..."词词词𠮷a。 \r\n"), maxLength: 20 });
  await fc.assert(
    fc.asyncProperty(fc.array(chunk), fc.integer({ min: 2, max: 9 }), async (chunks, maxLength) => {
      const lines = await collectLines(chunks, maxLength);
      expect(lines).toEqual(await collectLines([chunks.join("")], maxLength));
      expect(lines.join("").replaceAll(" ", "")).toBe(chunks.join("").replace(/\s/g, ""));
      expect(lines.filter((line) => !line || line.length > maxLength || /\p{Cs}/u.test(line))).toEqual([]);
    }),
    { seed: 1 },
  );
});
