import * as fc from "fast-check";
import { expect, it, vi } from "vitest";
import {
  concatBytes,
  finiteFloat,
  readRows,
  SEEDED,
  SAMPLE_ROWS,
  SAMPLE_LINES,
  SAMPLE_TEXT,
} from "../../test/fixtures.ts";
import { MAX_LINE_BYTES, MAX_WORD_BYTES } from "../limits.ts";

it.each([
  ["a header", SAMPLE_TEXT],
  ["no header", SAMPLE_LINES],
  ["a BOM, CRLF and trailing spaces", `\ufeff${SAMPLE_TEXT.replaceAll("\n", " \r\n")}`],
  ["CR alone", SAMPLE_TEXT.replaceAll("\n", "\r")],
  ["tabs", SAMPLE_TEXT.replaceAll(" ", "\t")],
  ["doubled spaces", SAMPLE_TEXT.replaceAll(" ", "  ")],
  ["blank lines and indents", `\n${SAMPLE_TEXT.replaceAll("\n", "\n \n ")}`],
  ["no final newline", SAMPLE_TEXT.trimEnd()],
  ["exponents", SAMPLE_TEXT.replaceAll("0.25", "2.500000000000000000e-01")],
])("reads a file with %s", async (_, text) => expect(await readRows(text)).toEqual(SAMPLE_ROWS));

it.each(["\u3000", "\u00a0", "绿\u3000茶", "Wi Fi", ". . .", "5 号线", "2008", "nan", "\ufeff", " ", ""])(
  "keeps the word %j",
  async (word) => expect((await readRows(`2 2\n${word} 1 2\n茶 3 4\n`))[0]).toEqual([word, 1, 2]),
);

it("distinguishes a header from a first row of numbers", async () => {
  expect((await readRows("2008 1 2\n茶 3 4\n"))[0]).toEqual(["2008", 1, 2]);
  expect((await readRows("2008 5\n茶 3\n水 4\n"))[0]).toEqual(["2008", 5]);
  expect((await readRows("2 1\n茶 3\n水 4\n"))[0]).toEqual(["茶", 3]);
});

it("keeps the first of duplicate words, and counts the rest", async () => {
  const onWarning = vi.fn<(message: string) => void>();
  expect(await readRows("3 3\n茶叶 0.5 0.25 -1\n茶叶 9 9 9\n铁路 -1 2 0.125\n", { onWarning })).toEqual([
    SAMPLE_ROWS[0],
    SAMPLE_ROWS[2],
  ]);
  expect(onWarning.mock.calls).toEqual([[expect.stringContaining('1 duplicate word ("茶叶")')]]);
});

it.each([
  [
    "a short row",
    SAMPLE_TEXT.replace("0.25 0.5 -1", "0.25 0.5"),
    /table: line 3: "咖啡" has 2 values.* is 3/,
  ],
  ["a long row", SAMPLE_TEXT.replace("咖啡", "咖啡 7"), /line 3: "咖啡" has 4 values/],
  ["nan", SAMPLE_TEXT.replace("咖啡 0.25", "咖啡 nan"), /line 3: "咖啡" has the value "nan"/],
  ["overflow", SAMPLE_TEXT.replace("0.125", "1e39"), /line 4: "铁路" has the value "1e39"/],
  ["text as long as a binary row", "1 2\n茶 0.5 abc\n", /line 2: "茶" has the value "abc"/],
  ["too few rows", `8824330 3\n${SAMPLE_LINES}`, /8824330 words.* 3 complete rows/],
  ["a truncated last number", `9 3\n${SAMPLE_LINES.slice(0, -2)}`, /9 words.* 2 complete rows/],
  ["too many rows", `2 3\n${SAMPLE_LINES}`, /line 4: the header declares 2 words, but more follow/],
  ["a billion rows", `1000000000 3\n${SAMPLE_LINES}`, /1000000000 words, and the limit is/],
  ["a huge dimension", `3 999999\n${SAMPLE_LINES}`, /dimension is 999999/],
  ["an overlong line", SAMPLE_LINES + "a".repeat(3 * MAX_LINE_BYTES), /line 4: it is longer than/],
  ["an overlong word", `${"a".repeat(MAX_WORD_BYTES + 1)} 1 2\n`, /line 1: the word is longer than/],
])("rejects %s", (_, text, message) => expect(readRows(text)).rejects.toThrow(message));

it("reads the first rows with a limit, whatever follows", async () => {
  expect(await readRows(`1000000000 3\n${SAMPLE_LINES}水 0.`, { limit: 3 })).toEqual(SAMPLE_ROWS);
  expect(await readRows(SAMPLE_TEXT, { limit: 10 })).toEqual(SAMPLE_ROWS);
});

it("reads other encodings only when one is specified", async () => {
  const gbk = concatBytes("1 2\n", [0xb2, 0xe8, 0xd2, 0xb6], " 1 2\n");
  await expect(readRows(gbk)).rejects.toThrow(/line 2: .*not valid UTF-8/);
  expect(await readRows(gbk, { encoding: "gbk" })).toEqual([["茶叶", 1, 2]]);
  const utf16 = Buffer.from(`\ufeff${SAMPLE_TEXT}`, "utf16le");
  await expect(readRows(utf16)).rejects.toMatchObject({
    code: "TABLE_ENCODING",
    details: { detectedEncoding: "utf-16le" },
  });
  expect(await readRows(utf16, { encoding: "utf-16le" })).toEqual(SAMPLE_ROWS);
  await expect(readRows(gbk, { encoding: "klingon" })).rejects.toThrow('"klingon" is not a known encoding');
});

it("rejects UTF-8 that is specified as another encoding", async () => {
  for (const text of ["2 2\n, 1 2\n的 3 4\n", `{"word":"茶叶","vector":[1]}`]) {
    await expect(readRows(text, { encoding: "gbk" })).rejects.toThrow("is UTF-8, not GBK");
  }
  // This character's two bytes are valid in both.
  expect(await readRows(concatBytes("1 2\n", [0xd2, 0xbb], " 1 2\n"), { encoding: "gbk" })).toEqual([
    ["一", 1, 2],
  ]);
});

it("does not mistake a GBK character for a truncated UTF-8 one", async () => {
  await expect(readRows(concatBytes("1 2\n", [0xe8, 0xb7], " 1 2\n"))).rejects.toThrow("not valid UTF-8");
});

it("reads the same rows with any whitespace between fields", () => {
  const row = fc.tuple(fc.stringMatching(/^[a-c0-9茶叶.-]{1,4}$/), finiteFloat, finiteFloat);
  const rows = fc.uniqueArray(row, { minLength: 1, selector: ([word]) => word });
  const gap = fc.constantFrom(" ", "\t", "  ");
  const ending = fc.constantFrom("\n", "\r\n", " \n", "\n\n");
  return fc.assert(
    fc.asyncProperty(rows, gap, ending, fc.boolean(), async (rows, gap, ending, hasHeader) => {
      const lines = rows.map(([word, ...values]) => [
        word,
        ...values.map((x) => (Object.is(x, -0) ? "-0" : x)),
      ]);
      if (hasHeader) lines.unshift([rows.length, 2]);
      expect(await readRows(lines.map((line) => line.join(gap) + ending).join(""))).toEqual(rows);
    }),
    SEEDED,
  );
});

it.each([0, 1, 2])("replaces an invalid byte in the word of row %i, with a warning", async (damagedRow) => {
  const onWarning = vi.fn<(message: string) => void>();
  const lines = SAMPLE_ROWS.map(([word, ...values], row) =>
    concatBytes(word, row === damagedRow ? [0xff, 0x61] : [], ` ${values.join(" ")}\n`),
  );
  const [word, ...values] = SAMPLE_ROWS[damagedRow];
  expect(await readRows(concatBytes("3 3\n", ...lines), { onWarning })).toEqual(
    SAMPLE_ROWS.with(damagedRow, [`${word}\ufffda`, ...values]),
  );
  expect(onWarning.mock.calls).toEqual([[expect.stringContaining(`1 damaged word (row ${damagedRow + 1} `)]]);
});

it("rejects a UTF-8 table to which GBK rows were appended", async () => {
  const utf8Lines = Array.from({ length: 40 }, (_, row) => `茶叶${row} 1 2\n`);
  const gbkLines = Array.from({ length: 10 }, (_, row) =>
    concatBytes([0xb2, 0xe8, 0xd2, 0xb6], `${row} 1 2\n`),
  );
  await expect(readRows(concatBytes(...utf8Lines, ...gbkLines))).rejects.toMatchObject({
    code: "TABLE_ENCODING",
    details: { line: 41 },
  });
});
