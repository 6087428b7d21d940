import * as fc from "fast-check";
import { expect, it } from "vitest";
import { extractJsonTexts } from "./extract-json-texts.ts";

const extractText = async (chunks, maxLength?) =>
  (await Array.fromAsync(extractJsonTexts(chunks, maxLength))).join("");

it("extracts the Chinese strings of each record, wherever the chunks end", async () => {
  const text = fc
    .string({ unit: fc.constantFrom(...'词𠮷a"\\\n{'), maxLength: 6 })
    .map((rest) => `新${rest}`);
  const property = fc.asyncProperty(fc.array(fc.tuple(text, text)), fc.nat(), async (pairs, offset) => {
    const records = pairs.map(([title, body]) => ({ id: 7, url: "a.cn", title, 正文: [{ body }] }));
    const json = records.map((record) => JSON.stringify(record)).join("\r\n\n");
    const boundary = offset % (json.length + 1);
    const expected = pairs.map(([title, body]) => `${title}\n${body}\n`).join("");
    expect(await extractText([json.slice(0, boundary), json.slice(boundary)])).toBe(expected);
  });
  await fc.assert(property, { seed: 1 });
});

it("names the line of an invalid or overlong record", async () => {
  await expect(extractText(['"一"\n\n{"text":'])).rejects.toMatchObject({
    code: "CORPUS_INVALID_JSON",
    details: { line: 3 },
  });
  await expect(extractText(['"一"\n"二三', '四五"\n'], 5)).rejects.toMatchObject({
    code: "CORPUS_RECORD_TOO_LONG",
    details: { line: 2, limit: 5 },
  });
});
