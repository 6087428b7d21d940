import { loadModule } from "../../load-module.ts";
import { createLimitError, exceedsMatchCount, MAX_GLOSSARY_CELLS } from "../limits.ts";
import { getLocation, type ParseContext } from "../record.ts";
import { isContentRow, type Row, type Table } from "../records/table.ts";

/** The apostrophe with which exporters stop a spreadsheet from evaluating a cell as a formula. */
const FORMULA_ESCAPE = /^'(?=[=+\-@])/;

/** Parses CSV or TSV whose lines end in LF. */
export function parseDelimited(text: string, delimiter: string, context: ParseContext): Table {
  if (
    exceedsMatchCount(text, new RegExp(`"[^"]*"[${delimiter}]*|[${delimiter}]+`, "g"), MAX_GLOSSARY_CELLS)
  ) {
    throw createLimitError(context.file, MAX_GLOSSARY_CELLS, "cells");
  }
  const Papa = loadModule("papaparse") as typeof import("papaparse");
  const { data } = Papa.parse<string[]>(escapeStrayQuotes(text, delimiter), { delimiter, newline: "\n" });
  const embeddedRow = new RegExp(`\\n[^\\s，。]{1,12}[${delimiter}]\\S`);
  let nextLine = 1;
  const rows = data.map((cells): Row => {
    const line = nextLine++;
    for (let index = 0; index < cells.length; index++) {
      const cell = cells[index];
      if (cell[0] === "'") cells[index] = cell.replace(FORMULA_ESCAPE, "");
      if (!cell.includes("\n")) continue;
      // A stray opening quote may have enclosed the following rows.
      if (embeddedRow.test(cell))
        context.warnings.add("GLOSSARY_JOINED_LINES", getLocation(context, nextLine));
      nextLine += cell.split("\n").length - 1;
    }
    return { line, cells };
  });
  return { rows: rows.filter(isContentRow), delimiter };
}

/**
 * A typed definition may open with a quotation mark that does not enclose the cell. A CSV parser would read
 * the rows up to the next one as part of that cell, so such a cell is quoted first.
 */
function escapeStrayQuotes(text: string, delimiter: string): string {
  if (!text.includes('"')) return text;
  // A tab on a later line of a TSV cell most likely belongs to the next entry.
  const laterCharacter = delimiter === "\t" ? `[^"\\t]` : `[^"]`;
  const quotedCell = `"[^"\\n]*(?:""[^"\\n]*)*(?:\\n${laterCharacter}*(?:""${laterCharacter}*)*)?"`;
  const opensWithQuote = new RegExp(
    `(?<![^${delimiter}\\n])(?: *(${quotedCell}) *(?![^${delimiter}\\n])|"[^${delimiter}\\n]*)`,
    "g",
  );
  return text.replace(opensWithQuote, (cell, quoted?: string) => quoted ?? `"${cell.replaceAll('"', '""')}"`);
}
