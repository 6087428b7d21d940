import { gzipSync } from "node:zlib";
import { readGlossary } from "@xinci/text";
import { zipSync } from "fflate";
import { expect, it } from "vitest";
import { setUpServer } from "../../test/api.ts";
import { expectError, GBK_CSV } from "../../test/fixtures.ts";
import { MAX_ENTRIES } from "../limits.ts";
import { glossaryResponseSchema } from "../schemas.ts";

const { callApi } = await setUpServer();
const uploadFile = (name, bytes, options = {}) =>
  callApi(`glossary?${new URLSearchParams({ name, ...options })}`, bytes);

const RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const CELLS = ["米线", "小吃"].map(
  (text, index) => `<c r="${"AB"[index]}1" t="inlineStr"><is><t>${text}</t></is></c>`,
);
const WORKBOOK = zipSync({
  "[Content_Types].xml": Buffer.from("<Types/>"),
  "_rels/.rels": Buffer.from(
    `<Relationships><Relationship Id="1" Type="${RELATIONSHIPS}/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
  ),
  "xl/workbook.xml": Buffer.from(
    `<workbook xmlns:r="${RELATIONSHIPS}"><sheets><sheet name="A" sheetId="1" r:id="1"/></sheets></workbook>`,
  ),
  "xl/_rels/workbook.xml.rels": Buffer.from(
    `<Relationships><Relationship Id="1" Type="${RELATIONSHIPS}/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
  ),
  "xl/worksheets/sheet1.xml": Buffer.from(
    `<worksheet><sheetData><row r="1">${CELLS.join("")}</row></sheetData></worksheet>`,
  ),
});

it.each([
  ["术语.csv", GBK_CSV, { encoding: "gbk" }],
  ["terms.TSV.gz", gzipSync("米线\t小吃\n")],
  ["terms.xlsx", WORKBOOK],
  ["../a/b", "米线：小吃"],
  ["columns.csv", "甲,乙,丙\nx,小吃,米线\n", { wordColumn: "丙", definitionColumn: "乙" }],
])("parses %s", async (name, bytes, options) => {
  expect((await uploadFile(name, bytes, options)).json).toEqual({
    entries: [{ word: "米线", definitions: ["小吃"] }],
    warnings: [],
    warningDetails: [],
  });
});

it("returns each warning's message, code and details", async () => {
  expect(glossaryResponseSchema.parse((await uploadFile("$&.tsv", "米线\t小吃\n面\t\n")).json)).toMatchObject(
    {
      warnings: [expect.stringMatching(/^\$&\.tsv.*面/)],
      warningDetails: [{ reason: "GLOSSARY_MISSING_DEFINITIONS", details: { count: 1, items: ["面"] } }],
    },
  );
});

it.each([
  ["术语.csv", GBK_CSV, "wrong_encoding", "GLOSSARY_ENCODING"],
  ["a.csv", GBK_CSV, "wrong_encoding", "UNKNOWN_ENCODING", { encoding: "klingon" }],
  ["old.xls", "x", "unreadable_glossary", "GLOSSARY_UNSUPPORTED_FORMAT"],
  ["empty.txt", "", "unreadable_glossary", "GLOSSARY_EMPTY"],
  ["empty.xlsx", "", "unreadable_glossary", "GLOSSARY_INVALID_WORKBOOK"],
  ["truncated.xlsx", WORKBOOK.subarray(0, 300), "unreadable_glossary", "GLOSSARY_INVALID_WORKBOOK"],
  ["no-sheets.xlsx", zipSync({}), "unreadable_glossary", "GLOSSARY_INVALID_WORKBOOK"],
  ["labels.json", '[{"a": "米线", "b": "小吃", "c": "面条"}]', "unreadable_glossary", "GLOSSARY_COLUMNS"],
])(
  "responds to %s with 422 and the library's unchanged error",
  async (name, bytes, code, reason, options) => {
    const { message, details } = await readGlossary(Buffer.from(bytes), {
      name,
      encoding: "utf-8",
      ...options,
    }).catch((error) => error);
    const { status, json } = await uploadFile(name, bytes, options);
    expect({ status, ...json.error }).toEqual({ status: 422, code, reason, message, details });
  },
);

it("rejects a file of more entries than a request may embed", async () => {
  const lines = Array.from({ length: MAX_ENTRIES + 1 }, (_, index) => `粉${index}号\t小吃\n`);
  expectError(await uploadFile("a.tsv", lines.join("")), 413, {
    code: "too_large",
    reason: "REQUEST_ENTRY_LIMIT",
    details: { limit: MAX_ENTRIES, actual: MAX_ENTRIES + 1 },
  });
});

it.each(["csv", "tsv", "jsonl"])("exports a .%s glossary that parses to the same entries", async (format) => {
  const entries = [
    {
      word: "污点",
      definitions: ['含有 "引号", 逗号', "=1+1"],
      aliases: ["Taint", "瑕疵"],
      examples: ["节点有污点。"],
    },
    { word: "米线", definitions: [] },
  ];
  const { bytes } = await callApi("export-glossary", { entries, format });
  expect((await uploadFile(`terms.${format}`, bytes)).json.entries).toEqual(entries);
});
