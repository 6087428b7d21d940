import * as fc from "fast-check";
import { expect, it, vi } from "vitest";
import {
  encodeBinaryTable,
  concatBytes,
  encodeFloat32,
  readRows,
  SAMPLE_ROWS,
  createRandomGenerator,
  createRandomTable,
  getRows,
  SEEDED,
  type Row,
} from "../../test/fixtures.ts";
import { MAX_WORD_BYTES } from "../limits.ts";

it.each(["\n", "", "\r\n"])("reads rows that end in %j", async (ending) => {
  expect(await readRows(encodeBinaryTable(SAMPLE_ROWS, ending))).toEqual(SAMPLE_ROWS);
});

it.each(["333?", "\n\n\n?", "   ?"])("reads a value whose bytes spell %j", async (bytes) => {
  const rows: Row[] = [["茶", Buffer.from(bytes).readFloatLE()]];
  expect(await readRows(encodeBinaryTable(rows))).toEqual(rows);
});

it("warns about a word that is truncated within a character", async () => {
  const onWarning = vi.fn<(message: string) => void>();
  const bytes = concatBytes(
    "2 1\n",
    Buffer.from("咖啡").subarray(0, 5),
    " ",
    encodeFloat32(1),
    "\n茶 ",
    encodeFloat32(2),
  );
  expect((await readRows(bytes, { onWarning })).flat()).toEqual(["咖\ufffd", 1, "茶", 2]);
  expect(onWarning.mock.calls).toEqual([[expect.stringContaining('row 1 "咖\ufffd"')]]);
});

it("rejects a truncated file, but reads its complete rows with a limit", async () => {
  const truncated = encodeBinaryTable(SAMPLE_ROWS).subarray(0, -6);
  await expect(readRows(truncated)).rejects.toThrow(/row 3: the file is truncated.* 2 complete rows/);
  expect(await readRows(truncated, { limit: 2 })).toEqual(SAMPLE_ROWS.slice(0, 2));
});

it.each([
  ["NaN", encodeBinaryTable([["茶", 1, NaN]]), /row 1: "茶" has the value "NaN"/],
  [
    "bytes after the last row",
    concatBytes(encodeBinaryTable(SAMPLE_ROWS), "水 "),
    /row 4: the header declares 3 words/,
  ],
  ["an overlong word", concatBytes("1 1\n", Buffer.alloc(MAX_WORD_BYTES + 1)), /row 1: the word is longer/],
])("rejects %s", (_, bytes, message) => expect(readRows(bytes)).rejects.toThrow(message));

it.each(["\n", ""])("reads words that contain spaces, in rows that end in %j", (ending) => {
  const word = fc.constantFrom(" ", "  ", "", "茶", "Wi Fi", "in the", "a b c", "5 号线", " 茶", "茶 ", "的");
  const words = fc.uniqueArray(word, { minLength: 2 });
  return fc.assert(
    fc.asyncProperty(words, fc.constantFrom(8, 50, 300), fc.nat(), async (words, dimension, seed) => {
      const getRandom = createRandomGenerator(seed);
      const rows = words.map((word): Row => [word, ...new Float32Array(dimension).map(getRandom)]);
      expect(await readRows(encodeBinaryTable(rows, ending))).toEqual(rows);
    }),
    SEEDED,
  );
});

it.each(["\n", ""])(
  "does not take value bytes for part of a word, in rows that end in %j",
  async (ending) => {
    // About 1% of these rows start with bytes that form text and a space. The file spans two read chunks.
    const rows = getRows(createRandomTable(50_000, 4));
    expect(JSON.stringify(await readRows(encodeBinaryTable(rows, ending)))).toBe(JSON.stringify(rows));
  },
);
