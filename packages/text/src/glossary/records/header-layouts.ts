import { getLocation, type ParseContext } from "../record.ts";
import { endsLikeSentence, hasText, isMajority, isProse } from "../text-patterns.ts";
import { classifyLabel, createColumnsError, describeColumnProblem, findColumns } from "./labels.ts";
import {
  findHeaderIndex,
  getFilledCells,
  isHeader,
  MAX_HEADER_DEPTH,
  type Layout,
  type Row,
  type Table,
} from "./table.ts";

/** A cheap test for a definition label, which skips the search for a repeated header on most rows. */
const DEFINITION_LABEL_HINT = /^[^。]{0,12}(?:[义義释釋说說述思介]|def|mean|desc|gloss|expl)[^。]{0,12}$/i;
const COLUMN_NUMBER = /^[1-9]\d{0,2}$/;

/** Returns one layout for each header, since concatenated files have several, or undefined if there is no header. */
export function findHeaderLayouts(table: Table, context: ParseContext): Layout[] | undefined {
  const { rows } = table;
  const headerIndex = findHeaderIndex(rows, context);
  if (headerIndex < 0) {
    const layout = createNumberedLayout(table, context) ?? findWordListLayout(table, context);
    return layout && [layout];
  }

  const layouts = [createLayout(rows[headerIndex], context)];
  const { words, definitions } = layouts[0].columns;
  for (const { cells, line } of rows.slice(0, headerIndex)) {
    if (hasText(cells[words[0]] ?? "") && hasText(cells[definitions[0]] ?? "")) {
      context.warnings.add("GLOSSARY_SKIPPED", getLocation(context, line));
    }
  }
  const isLabelHint = (cell: string): boolean =>
    cell === rows[headerIndex].cells[definitions[0]] || DEFINITION_LABEL_HINT.test(cell);
  for (const row of rows.slice(headerIndex + 1)) {
    if (row.cells.some(isLabelHint) && !row.cells.some(endsLikeSentence) && isHeader(row.cells, context)) {
      layouts.push(createLayout(row, context));
    } else layouts.at(-1)!.rows.push(row);
  }
  return layouts;
}

function createLayout({ cells, line }: Row, context: ParseContext): Layout {
  const columns = findColumns(cells, context);
  if (columns.words.length !== 1) {
    throw createColumnsError(getLocation(context, line), cells, describeColumnProblem(columns, context));
  }
  return { columns, columnCount: cells.length, rows: [] };
}

/** The layout for column options that are numbers. The first row is data unless it has a known label. */
function createNumberedLayout({ rows, hasHeaderRow }: Table, context: ParseContext): Layout | undefined {
  const { wordColumn = "1", definitionColumn } = context;
  const requested = [wordColumn, definitionColumn ?? String(Number(wordColumn) + 1)];
  if (
    (context.wordColumn ?? definitionColumn) === undefined ||
    !requested.every((text) => COLUMN_NUMBER.test(text))
  ) {
    return undefined;
  }
  const [word, definition] = requested.map((text) => Number(text) - 1);
  const firstIndex = rows.findIndex(
    ({ cells }) => hasText(cells[word] ?? "") && hasText(cells[definition] ?? ""),
  );
  if (firstIndex < 0 || word === definition) return undefined;
  const { cells } = rows[firstIndex];
  const startsWithHeader =
    hasHeaderRow || (!cells.some(isProse) && cells.some((cell) => classifyLabel(cell)));
  const { examples, aliases } = findColumns(
    startsWithHeader ? cells.with(word, "").with(definition, "") : [],
    {},
  );
  return {
    columns: { words: [word], definitions: [definition], examples, aliases },
    columnCount: Infinity,
    rows: rows.slice(startsWithHeader ? firstIndex + 1 : 0),
  };
}

/** Accepts a header without a definition column if the options allow it, and rejects any other incomplete header. */
function findWordListLayout({ rows, hasHeaderRow }: Table, context: ParseContext): Layout | undefined {
  const index = Math.max(
    0,
    rows.slice(0, MAX_HEADER_DEPTH).findIndex((row) => getFilledCells(row).length > 1),
  );
  const { cells, line } = rows[index];
  const columns = findColumns(cells, context);
  const isRequested = (context.wordColumn ?? context.definitionColumn) !== undefined;
  const hasLabel =
    columns.words.length + columns.definitions.length > 0 &&
    !cells.some(isProse) &&
    cells.every((cell) => cell.trim().length <= 8 || !/\p{sc=Han}{9}/u.test(cell));
  if (!hasLabel && !hasHeaderRow && !isRequested) return undefined;

  const body = rows.slice(index + 1);
  const hasUnlabelledProse = cells.some(
    (label, column) =>
      !classifyLabel(label, context) && isMajority(body, (row) => isProse(row.cells[column] ?? "")),
  );
  const isWordList =
    columns.words.length === 1 && context.definitionColumn === undefined && !hasUnlabelledProse;
  if (isWordList && (context.allowMissingDefinitions || getFilledCells(rows[index]).length === 1)) {
    return { columns, columnCount: cells.length, rows: body };
  }
  throw createColumnsError(getLocation(context, line), cells, describeColumnProblem(columns, context));
}
