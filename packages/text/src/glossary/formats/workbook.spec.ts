import { crc32, deflateRawSync } from "node:zlib";
import * as fc from "fast-check";
import { strToU8, unzipSync, Zip, zipSync, type ZipInputFile } from "fflate";
import { describe, expect, it } from "vitest";
import { MAX_GLOSSARY_BYTES } from "../limits.ts";
import { readGlossary } from "../read-glossary.ts";

/** A list of strings is rich text: one run for each. */
type Cell = string | string[] | number | null;

const RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

function createWorkbook(sheets: Record<string, Cell[][]>, merges = {}): Buffer {
  const strings: string[] = [];
  const formatText = (text: string): string =>
    `<t xml:space="preserve">${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</t>`;
  const formatCell = (cell: Cell, address: string): string => {
    if (cell === null) return "";
    if (cell === "=A1") return `<c r="${address}"><f>A1</f></c>`;
    if (typeof cell === "number") return `<c r="${address}"><v>${cell}</v></c>`;
    const xml = Array.isArray(cell)
      ? cell.map((run) => `<r>${formatText(run)}</r>`).join("")
      : formatText(cell);
    return `<c r="${address}" t="s"><v>${strings.push(`<si>${xml}</si>`) - 1}</v></c>`;
  };
  const formatRow = (cells: Cell[], index: number): string =>
    `<row r="${index + 1}">${cells.map((cell, column) => formatCell(cell, (["A", "B", "C", "D"][column] ?? "XFD") + (index + 1))).join("")}</row>`;

  const files: Record<string, string> = {};
  let sheetElements = "";
  let relationships = `<Relationship Id="s" Type="${RELATIONSHIPS}/sharedStrings" Target="sharedStrings.xml"/>`;
  for (const [id, [name, rows]] of Object.entries(sheets).entries()) {
    const merged = (merges[name] ?? []).map((range) => `<mergeCell ref="${range}"/>`).join("");
    files[`xl/worksheets/sheet${id}.xml`] =
      `<worksheet><sheetData>${rows.map(formatRow).join("")}</sheetData><mergeCells>${merged}</mergeCells></worksheet>`;
    sheetElements += `<sheet name="${name}" sheetId="${id + 1}" r:id="r${id}" state="${name === "隐藏" ? "hidden" : "visible"}"/>`;
    relationships += `<Relationship Id="r${id}" Type="${RELATIONSHIPS}/worksheet" Target="worksheets/sheet${id}.xml"/>`;
  }
  files["[Content_Types].xml"] = "<Types/>";
  files["_rels/.rels"] =
    `<Relationships><Relationship Id="w" Type="${RELATIONSHIPS}/officeDocument" Target="xl/workbook.xml"/></Relationships>`;
  files["xl/workbook.xml"] =
    `<workbook xmlns:r="${RELATIONSHIPS}"><sheets>${sheetElements}</sheets></workbook>`;
  files["xl/_rels/workbook.xml.rels"] = `<Relationships>${relationships}</Relationships>`;
  files["xl/sharedStrings.xml"] = `<sst>${strings.join("")}</sst>`;
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([path, xml]) => [path, strToU8(xml)]))),
  );
}

async function readSheets(sheets: Record<string, Cell[][]>, merges = {}) {
  const warnings: string[] = [];
  const entries = await readGlossary(createWorkbook(sheets, merges), {
    name: "a.xlsx",
    onWarning: (message) => warnings.push(message),
  });
  return { entries, warnings };
}

describe("workbooks", () => {
  it("reads numbers, rich text and empty cells from every sheet that has a header", async () => {
    const { entries, warnings } = await readSheets({
      封面: [["公司术语表"]],
      职场: [[], [null, "术语", "定义"], [null, 996, ["一种", "加班", "制度。"]], [null, null, "一个数。"]],
      家居: [
        ["Term", "Definition"],
        ["谷充\n", "夜里\r\n充电。"],
      ],
      空白: [],
    });
    expect(entries).toEqual([
      { word: "996", definitions: ["一种加班制度。", "一个数。"] },
      { word: "谷充", definitions: ["夜里\n充电。"] },
    ]);
    expect(warnings).toEqual([
      expect.stringContaining(`a.xlsx, sheet "职场": continued the preceding entry with row 4`),
      expect.stringContaining(`found no entry in "封面"`),
    ]);
  });

  it("gives a merged cell's value to each row that it spans, and to no other", async () => {
    const { entries, warnings } = await readSheets(
      {
        空白: [],
        甲: [
          ["菜名表"],
          ["词", "释义"],
          [],
          ["番茄", "蔬菜。"],
          ["西红柿"],
          ["芋"],
          ["姜", "调料。"],
          [null, "姓。"],
        ],
      },
      { 甲: ["A1:B1", "A2:A3", "B2:B3", "B4:B5", "A7:A8"] },
    );
    expect(entries).toEqual([
      { word: "番茄", definitions: ["蔬菜。"] },
      { word: "西红柿", definitions: ["蔬菜。"] },
      { word: "芋", definitions: [] },
      { word: "姜", definitions: ["调料。", "姓。"] },
    ]);
    expect(warnings).toEqual([`a.xlsx: no definition for "芋".`]);
  });

  it("reads merged numbers and words without a header", async () => {
    const rows = [
      [1, "番茄", "红的。"],
      [null, null, "蔬菜。"],
      [null, null, "水果。"],
      [2, "芋", "白的。"],
      [null, null, "姓。"],
    ];
    expect((await readSheets({ 甲: rows }, { 甲: ["A1:A3", "B1:B3", "A4:A5", "B4:B5"] })).entries).toEqual([
      { word: "番茄", definitions: ["红的。", "蔬菜。", "水果。"] },
      { word: "芋", definitions: ["白的。", "姓。"] },
    ]);
  });

  it("ignores hidden sheets, distant cells and formulas without a result", async () => {
    const distantRows = [...Array(20_000).fill([]), [null, null, null, null, "x"]];
    const { entries, warnings } = await readSheets({
      甲: [["词", "释义"], ["茶", "饮料"], ["=A1", "粮食"], ...distantRows],
      隐藏: [
        ["词", "释义"],
        ["茶", "旧义"],
      ],
    });
    expect(entries).toEqual([{ word: "茶", definitions: ["饮料"] }]);
    expect(warnings).toEqual([`a.xlsx, sheet "甲": found no entry in row 3.`]);
  });

  it("recognises a workbook without a file name", async () => {
    expect(await readGlossary(createWorkbook({ 甲: [["茶", "饮料"]] }))).toEqual([
      { word: "茶", definitions: ["饮料"] },
    ]);
  });

  it("rejects a workbook that is truncated at any offset", async () => {
    const bytes = createWorkbook({ 甲: [["茶", "饮料"]] });
    for (let length = 0; length < bytes.length; length += 97) {
      await expect(readGlossary(bytes.subarray(0, length), { name: "a.xlsx" })).rejects.toMatchObject({
        code: "GLOSSARY_INVALID_WORKBOOK",
      });
    }
  });

  it("does not choose between sheets that have no header", async () => {
    await expect(readSheets({ 甲: [["茶", "饮料"]], 乙: [["米", "粮食"]] })).rejects.toThrow(
      `sheets "甲", "乙"`,
    );
  });

  it("rejects a sheet that decompresses beyond the limit", async () => {
    const files = unzipSync(createWorkbook({ 甲: [] }));
    files["xl/worksheets/sheet0.xml"] = new Uint8Array(MAX_GLOSSARY_BYTES + 1);
    const chunks: Uint8Array[] = [];
    const zip = new Zip((_, chunk) => chunks.push(chunk));
    for (const [filename, content] of Object.entries(files)) {
      // zlib compresses many times faster than fflate.
      const file: ZipInputFile = { filename, size: content.length, crc: crc32(content), compression: 8 };
      zip.add(file);
      file.ondata!(null, deflateRawSync(content, { level: 1 }), true);
    }
    zip.end();
    await expect(readGlossary(Buffer.concat(chunks), { name: "a.xlsx" })).rejects.toThrow("more than 128 MB");
  });

  it("reads back any two columns", async () => {
    const createText = (characters: string) =>
      fc.string({ unit: fc.constantFrom(...`云𩽾 ,：<&"${characters}`) }).map((inner) => `甲${inner}乙`);
    const tables = fc.uniqueArray(
      fc.tuple(
        createText(""),
        createText("\n\t").map((inner) => inner.padEnd(12, "丁")),
      ),
      {
        minLength: 1,
        selector: ([word]) => word,
      },
    );
    await fc.assert(
      fc.asyncProperty(tables, async (rows) => {
        const entries = rows.map(([word, definition]) => ({ word, definitions: [definition] }));
        expect(await readSheets({ 甲: rows, 空白: [] })).toEqual({ entries, warnings: [] });
      }),
      { seed: 1, numRuns: 40 },
    );
  });
});
