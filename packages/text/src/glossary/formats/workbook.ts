import { readXlsx, type Cell, type Sheet } from "hucre/xlsx";
import { createGlossaryError } from "../diagnostics.ts";
import { createLimitError, MAX_COLUMNS, MAX_GLOSSARY_BYTES } from "../limits.ts";
import type { GlossaryRecord, ParseContext } from "../record.ts";
import { readTableRecords } from "../records/table-records.ts";
import { findHeaderIndex, getFilledCells, isContentRow, isHeader, type Row } from "../records/table.ts";

/** Reads every visible sheet that has a header, or else the only visible sheet that has content. */
export async function readWorkbookRecords(
  bytes: Uint8Array,
  context: ParseContext,
): Promise<GlossaryRecord[]> {
  const { file, warnings } = context;
  const sheets = (await parseSheets(bytes, file))
    .map((sheet) => ({ name: sheet.name, rows: extractRows(sheet, context) }))
    .filter(({ rows }) => rows.length > 0);
  const labelled = sheets.filter(({ rows }) => findHeaderIndex(rows, context) >= 0);
  // Without a known header, only the largest sheet is a candidate, and it is read only if the choice is unambiguous.
  const candidates =
    labelled.length > 0 ? labelled : sheets.toSorted((a, b) => b.rows.length - a.rows.length).slice(0, 1);
  const records = candidates.flatMap(({ name, rows }) => [
    ...readTableRecords({ rows }, { ...context, sheet: name }),
  ]);
  if (labelled.length === 0 && sheets.length > 1) {
    const text = sheets.map(({ name }) => JSON.stringify(name)).join(", ");
    const message = `none of the sheets ${text} has a header. Add a header row, such as "词语" and "释义", to those that are glossaries.`;
    throw createGlossaryError("GLOSSARY_LAYOUT", { file }, message, { text });
  }
  for (const sheet of sheets)
    if (!candidates.includes(sheet)) warnings.add("GLOSSARY_SKIPPED", { file }, sheet.name);
  return records;
}

async function parseSheets(bytes: Uint8Array, file: string): Promise<Sheet[]> {
  try {
    const workbook = await readXlsx(bytes, {
      sheets: ({ hidden, veryHidden }) => !hidden && !veryHidden,
      sparse: true,
      maxDecompressedBytes: MAX_GLOSSARY_BYTES,
    });
    return workbook.sheets;
  } catch (cause) {
    if (/exceeds/.test((cause as Error).message)) throw createLimitError(file, MAX_GLOSSARY_BYTES, "bytes");
    const message =
      "it is not a workbook that can be read. It may be empty, damaged, password-protected or in an older format. " +
      "Open it and save it as .xlsx or as CSV UTF-8.";
    throw createGlossaryError("GLOSSARY_INVALID_WORKBOOK", { file }, message, {}, cause);
  }
}

function extractRows({ cells = new Map(), merges = [] }: Sheet, context: ParseContext): Row[] {
  const rowsByIndex = new Map<number, Row>();
  function setCell(rowIndex: number, column: number, text: string): void {
    const row = rowsByIndex.getOrInsertComputed(rowIndex, () => ({ line: rowIndex + 1, cells: [] }));
    while (row.cells.length < column) row.cells.push("");
    row.cells[column] = text;
  }
  for (const [address, cell] of cells) {
    const [rowIndex, column] = address.split(",").map(Number);
    const text = formatCell(cell);
    if (text !== "" && column < MAX_COLUMNS) setCell(rowIndex, column, text);
  }

  // A merged range stores its value in its top left cell only.
  for (const { startRow, endRow, startCol, endCol } of merges) {
    const row = rowsByIndex.get(startRow);
    if (!row?.cells[startCol] || isHeader(row.cells, context)) continue;
    if (endCol > startCol && getFilledCells(row).length === 1) {
      // A value that is alone in its row and spans several columns is a title.
      rowsByIndex.delete(startRow);
      continue;
    }
    for (let index = startRow + 1; index <= endRow && rowsByIndex.has(index); index++)
      setCell(index, startCol, row.cells[startCol]);
  }
  return [...rowsByIndex.values()].filter(isContentRow).sort((a, b) => a.line - b.line);
}

/** A formula that was saved without its result has the value `#N/A`. */
function formatCell({ value, formula }: Cell): string {
  if (value instanceof Date) return value.toISOString().replace("T00:00:00.000Z", "");
  return String(value ?? (formula ? "#N/A" : "")).replace(/\r\n?/g, "\n");
}
