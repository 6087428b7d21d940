import type { ParseContext } from "../record.ts";
import { isContentRow, type Table } from "../records/table.ts";
import { parseDelimited } from "./delimited.ts";

/** The file headers of Anki's plain-text export, such as `#separator:tab`. */
export const ANKI_HEADERS =
  /^(?:#(?:separator|html|tags|columns|notetype|deck|if matches|(?:notetype|deck|tags|guid) column):.*\n)+/;

const DELIMITERS: Record<string, string | undefined> = {
  tab: "\t",
  comma: ",",
  semicolon: ";",
  pipe: "|",
  colon: ":",
  space: " ",
};

/** Parses an Anki export, and empties the columns that hold tags, decks, note types and identifiers. */
export function parseAnki(text: string, context: ParseContext): Table {
  const [headerText] = ANKI_HEADERS.exec(text)!;
  const headers = new Map(headerText.matchAll(/#(.*?):(.*)/g).map(([, key, value]) => [key, value]));
  const separator = headers.get("separator") ?? "tab";
  const delimiter =
    DELIMITERS[separator.trim().toLowerCase()] ??
    Object.values(DELIMITERS).find((value) => value === separator) ??
    "\t";
  const metadataColumns = [...headers]
    .filter(([key]) => key.endsWith(" column"))
    .map(([, value]) => Number(value) - 1);

  // Only the column labels remain of the headers, and line numbers are preserved.
  const body = headerText.replace(/^#(?:columns:(.*)|.*)/gm, "$1") + text.slice(headerText.length);
  const rows = parseDelimited(body, delimiter, context).rows.map(({ line, cells }) => ({
    line,
    cells: cells.map((cell, column) => (metadataColumns.includes(column) ? "" : cell)),
  }));
  return { rows: rows.filter(isContentRow), hasHeaderRow: headers.has("columns") };
}
