import { quoteText } from "@xinci/io";
import { createGlossaryError } from "../diagnostics.ts";
import { getLocation, type GlossaryRecord, type ParseContext } from "../record.ts";
import { endsLikeSentence, hasText } from "../text-patterns.ts";
import { findHeaderLayouts } from "./header-layouts.ts";
import { inferHeaderlessLayout } from "./headerless-layout.ts";
import { findListMarker, removeListMarker } from "./list-markers.ts";
import type { Layout, Row, Table } from "./table.ts";
import { validateContinuation, validateWordList } from "./validate-layout.ts";

/** Maps the rows of a delimited file, a worksheet, or a Markdown or HTML table to records. */
export function* readTableRecords(table: Table, context: ParseContext): Generator<GlossaryRecord> {
  if (table.rows.length === 0) return;
  for (const layout of findHeaderLayouts(table, context) ?? [inferHeaderlessLayout(table, context)]) {
    yield* readLayoutRecords(layout, table.delimiter, context);
  }
}

function* readLayoutRecords(
  layout: Layout,
  delimiter: string | undefined,
  context: ParseContext,
): Generator<GlossaryRecord> {
  const { columns, columnCount } = layout;
  const getHeadword = ({ cells }: Row): string => cells[columns.words[0]] ?? "";
  const headwords = layout.rows.map(getHeadword).filter(hasText);
  if (columns.definitions.length === 0) validateWordList(headwords, context);
  const marker = findListMarker(headwords);
  let previousHeadword = "";

  for (const row of delimiter && columnCount > 1 ? joinWrappedRows(layout.rows, context) : layout.rows) {
    const location = getLocation(context, row.line);
    const cells =
      delimiter && row.cells.length > columnCount
        ? joinSurplusCells(row, layout, delimiter, context)
        : row.cells;
    const definitions = selectCells(cells, columns.definitions);
    const examples = selectCells(cells, columns.examples);
    const aliases = selectCells(cells, columns.aliases);
    let headword = removeListMarker(getHeadword(row), marker) || getHeadword(row);
    if (!hasText(headword)) {
      if (definitions.length + examples.length === 0) continue;
      if (aliases.length > 0) {
        // A term that has no Chinese name is given in the English column only.
        headword = aliases.shift()!;
      } else {
        // When a sheet is saved as text, a cell merged over several rows has its value in the first row only.
        headword = previousHeadword;
        context.warnings.add("GLOSSARY_JOINED_LINES", location);
      }
    }
    previousHeadword = headword;
    yield { location, headword, definitions, examples, aliases };
  }
}

function selectCells(cells: string[], columns: number[]): string[] {
  return columns.length === 0 ? [] : columns.map((column) => cells[column] ?? "").filter(hasText);
}

/** Appends each line that is a sentence without a delimiter to the last cell of the preceding row. */
function joinWrappedRows(rows: Row[], context: ParseContext): Row[] {
  const joinedRows: Row[] = [];
  for (const row of rows) {
    if (row.cells.length > 1 || !endsLikeSentence(row.cells[0])) {
      joinedRows.push(row);
      continue;
    }
    const previousCells = joinedRows.at(-1)?.cells ?? [];
    const location = getLocation(context, row.line);
    validateContinuation(row.cells[0], previousCells.length > 1, location);
    previousCells[previousCells.length - 1] += `\n${row.cells[0]}`;
    context.warnings.add("GLOSSARY_JOINED_LINES", location);
  }
  return joinedRows;
}

/** Restores unquoted delimiters in a definition that is the last column. */
function joinSurplusCells(
  { cells, line }: Row,
  { columns, columnCount }: Layout,
  delimiter: string,
  context: ParseContext,
): string[] {
  const end = cells.findLastIndex(hasText) + 1;
  if (end <= columnCount) return cells;
  const lastColumn = columnCount - 1;
  if (!columns.definitions.includes(lastColumn)) {
    throw createGlossaryError(
      "GLOSSARY_LAYOUT",
      getLocation(context, line),
      `the row has ${end} cells, and the header has ${columnCount}. Put double quotes around text that contains ${quoteText(delimiter)}.`,
      { text: cells[end - 1] },
    );
  }
  const start = lastColumn + cells.slice(lastColumn).findIndex(hasText);
  if (end - start > 1) context.warnings.add("GLOSSARY_JOINED_CELLS", getLocation(context, line));
  return [...cells.slice(0, lastColumn), cells.slice(start, end).join(delimiter)];
}
