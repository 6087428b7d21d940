import type { ColumnOptions } from "../record.ts";
import { hasText } from "../text-patterns.ts";
import { findColumns, type Columns } from "./labels.ts";

export interface Row {
  line: number;
  cells: string[];
}

export interface Table {
  rows: Row[];
  /** The delimiter of a text file, which an unquoted definition may also contain. */
  delimiter?: string;
  /** True if the markup declares the first row to be a header. */
  hasHeaderRow?: boolean;
}

/** The columns that apply to `rows`. */
export interface Layout {
  columns: Columns;
  columnCount: number;
  rows: Row[];
}

/** The number of rows that are searched for a header, which may follow titles and notes. */
export const MAX_HEADER_DEPTH = 20;

/** A horizontal rule, a comment (but not a #hashtag), a code fence, or Excel's `sep=` line. */
const NON_CONTENT = /^\s*(?:[-=_*—─]{3}[-=_*—─\s]*$|#+\s+\S|```|sep=.?$)/;

export function isContentLine(text: string): boolean {
  return hasText(text) && !NON_CONTENT.test(text);
}

export function isContentRow({ cells }: Row): boolean {
  return isContentLine(cells.find(hasText) ?? "");
}

export function getFilledCells({ cells }: Row): string[] {
  return cells.filter(hasText);
}

export function isHeader(cells: string[], options: ColumnOptions): boolean {
  const { words, definitions } = findColumns(cells, options);
  return words.length > 0 && definitions.length > 0;
}

/** Returns -1 if no row labels both a word and a definition. */
export function findHeaderIndex(rows: Row[], options: ColumnOptions): number {
  return rows.slice(0, MAX_HEADER_DEPTH).findIndex(({ cells }) => isHeader(cells, options));
}
