import { parseHeadword } from "../entries/parse-headword.ts";
import { stripMarkup } from "../entries/strip-markup.ts";
import { MAX_WORD_LENGTH } from "../limits.ts";
import { getLocation, type ParseContext } from "../record.ts";
import { endsLikeSentence, hasText, isMajority } from "../text-patterns.ts";
import { createColumnsError } from "./labels.ts";
import { findListMarker, removeListMarker } from "./list-markers.ts";
import { getFilledCells, type Layout, type Row, type Table } from "./table.ts";

/** A shorter word may be twice as long as its gloss. */
const MIN_SWAPPED_LENGTH = 8;
const SAMPLE_SIZE = 1000;
const LIKELY_LABEL = /^\s*(?:\p{sc=Han}{1,4}|\w{1,12})\s*$/u;
const MAX_POSSIBLE_LABEL_LENGTH = 10;

/** Without a header, only a word followed by its definition is unambiguous. */
export function inferHeaderlessLayout(
  { rows: numberedRows, delimiter }: Table,
  context: ParseContext,
): Layout {
  const rows = clearNumberColumn(numberedRows);
  const entryRows = rows.filter((row) => getFilledCells(row).length > 1);
  if (entryRows.length === 0) {
    const wordRows = rows.map((row) => ({ line: row.line, cells: getFilledCells(row) }));
    return {
      columns: { words: [0], definitions: [], examples: [], aliases: [] },
      columnCount: 1,
      rows: wordRows,
    };
  }
  validateTwoColumns(entryRows, delimiter, context);
  validateFirstRow(entryRows.slice(0, SAMPLE_SIZE), context);

  const titleCount = countTitleRows(rows, entryRows[0]);
  const wordColumn = entryRows[0].cells.findIndex(hasText);
  const definitionColumn = entryRows[0].cells.findLastIndex(hasText);
  const body = rows.flatMap((row, index): Row | Row[] => {
    const { line, cells } = row;
    const start = cells.findIndex(hasText);
    const isSingleCell = start === cells.findLastIndex(hasText);
    if (index < titleCount || (isSingleCell && start > definitionColumn)) {
      context.warnings.add("GLOSSARY_SKIPPED", getLocation(context, line));
      return [];
    }
    if (isSingleCell && start > wordColumn) return { line, cells: ["", cells[start]] };
    if (!isSingleCell && !delimiter) return { line, cells: getFilledCells(row) };
    return start === 0 ? row : { line, cells: cells.slice(start) };
  });
  return { columns: { words: [0], definitions: [1], examples: [], aliases: [] }, columnCount: 2, rows: body };
}

/** Empties a first column that numbers the rows. Numbers followed only by a sentence are words, as 119 is. */
function clearNumberColumn(rows: Row[]): Row[] {
  const sample = rows
    .slice(0, SAMPLE_SIZE)
    .map(getFilledCells)
    .filter((cells) => cells.length > 1);
  // An entry that has several rows may repeat its number.
  const numbers = sample.map(([cell]) => cell).filter((cell, index) => cell !== sample[index - 1]?.[0]);
  const marker = findListMarker(numbers);
  const isNumber = (cell: string): boolean => !hasText(removeListMarker(cell, marker));
  const isNumberedWordList = sample.every((cells) => isNumber(cells[0]) && !endsLikeSentence(cells[1]));
  if (!marker || !(isNumberedWordList || isMajority(sample, (cells) => cells.length > 2))) return rows;
  return rows
    .map(({ line, cells }) => {
      const start = cells.findIndex(hasText);
      return { line, cells: isNumber(cells[start]) ? cells.with(start, "") : cells };
    })
    .filter(({ cells }) => cells.some(hasText));
}

function validateTwoColumns(rows: Row[], delimiter: string | undefined, context: ParseContext): void {
  // Rows of unequal length result from a delimiter inside definitions, and rows of equal length from a third column.
  const isRagged = delimiter !== undefined && rows.some(({ cells }) => cells.length === 2);
  const wideRow = isRagged ? undefined : rows.find((row) => getFilledCells(row).length > 2);
  if (wideRow) {
    const problem = `the row has ${getFilledCells(wideRow).length} cells, and no header identifies the definition`;
    throw createColumnsError(getLocation(context, wideRow.line), wideRow.cells, problem);
  }
  const sample = rows.slice(0, SAMPLE_SIZE);
  if (isMajority(sample, hasDefinitionFirst)) {
    const { line, cells } = sample.find(hasDefinitionFirst)!;
    throw createColumnsError(
      getLocation(context, line),
      cells,
      "the definitions seem to precede the words, and there is no header",
    );
  }
}

function hasDefinitionFirst(row: Row): boolean {
  const [headword, ...otherCells] = getFilledCells(row).map(stripMarkup);
  const { word } = parseHeadword(headword);
  // A word that exceeds the limit is reported by `validateEntry`.
  if (word.length > MAX_WORD_LENGTH) return false;
  return (
    endsLikeSentence(word) ||
    word.length >= Math.max(MIN_SWAPPED_LENGTH, 2 * otherCells.join("").trim().length)
  );
}

/** Short cells above rows of sentences may be a header with unknown labels. */
function validateFirstRow([firstRow, ...otherRows]: Row[], context: ParseContext): void {
  const hasSentence = ({ cells }: Row): boolean => cells.some(endsLikeSentence);
  const cells = getFilledCells(firstRow);
  if (hasSentence(firstRow) || !isMajority(otherRows, hasSentence)) return;
  const location = getLocation(context, firstRow.line);
  if (otherRows.length > 1 && cells.every((cell) => LIKELY_LABEL.test(cell))) {
    throw createColumnsError(location, cells, "the first row seems to be a header with unknown labels");
  }
  if (cells.every((cell) => cell.trim().length <= MAX_POSSIBLE_LABEL_LENGTH)) {
    context.warnings.add("GLOSSARY_DOUBTFUL_ENTRIES", location);
  }
}

/** A single cell above the first entry is a title if no delimiter follows it, or if an empty row does. */
function countTitleRows(rows: Row[], firstEntryRow: Row): number {
  const isTitle = ({ line, cells }: Row, index: number): boolean =>
    cells.length === 1 || rows[index + 1].line > line + 1;
  return rows.slice(0, rows.indexOf(firstEntryRow)).findLastIndex(isTitle) + 1;
}
