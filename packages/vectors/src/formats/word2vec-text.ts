import type { ByteWindow } from "@xinci/io";
import { type Line, LINE_FEED, readLines, skipBlanks, SPACE } from "./read-lines.ts";
import type { TableSource } from "../row-block.ts";
import { appendText, encodeRows } from "./encode-rows.ts";
import { formatFloats } from "./format-floats.ts";
import { parseFloats } from "./parse-floats.ts";
import { createNonFiniteError, type RowCollector, createRowLengthError } from "./row-collector.ts";
import { formatHeader, type Header } from "./word2vec-header.ts";

const NUMBER = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const NON_FINITE = /^[-+]?(nan|inf|infinity)$/i;

/** `header` is what the first line holds; GloVe files have none. */
export async function* readWord2vecText(
  input: ByteWindow,
  rows: RowCollector,
  header?: Header,
): AsyncGenerator<void> {
  if (header) rows.setShape(header.dimension, header.size);
  let isHeaderPending = header !== undefined;
  yield* readLines(input, (line) => {
    rows.line = line.lineNumber;
    if (isHeaderPending) {
      isHeaderPending = false;
      return true;
    }
    if (rows.dimension === 0) rows.setShape(countValues(splitLine(line)));
    rows.checkRowCount();
    const word = parsePlainRow(line, rows) ?? parseIrregularRow(line, rows);
    rows.addRow(word);
    // The unterminated last line of a truncated file may have lost digits, so it is not a complete row.
    if (!line.isTerminated && rows.expectsMoreRows) throw rows.createTruncatedError(rows.readCount - 1);
    return rows.isBelowLimit;
  });
}

export function encodeWord2vecText(source: TableSource): AsyncGenerator<Uint8Array> {
  return encodeRows(source, formatHeader(source), (output, word, vector) => {
    appendText(output, word);
    output.length = formatFloats(vector, SPACE, output.view, output.length);
    output.bytes[output.length++] = LINE_FEED;
  });
}

export function isValue(field: string): boolean {
  return NUMBER.test(field) || NON_FINITE.test(field);
}

/** The number of trailing fields that are values. The first field is always the word. */
export function countValues(fields: string[]): number {
  return fields.length - 1 - fields.findLastIndex((field, index) => index === 0 || !isValue(field));
}

export function splitFields(text: string): string[] {
  return text.match(/[^ \t]+/g) ?? [];
}

function splitLine({ bytes, start, end }: Line): string[] {
  return splitFields(bytes.toString("latin1", start, end));
}

function parsePlainRow({ bytes, start, end }: Line, rows: RowCollector): string | undefined {
  const wordStart = skipBlanks(bytes, start);
  const wordEnd = skipField(bytes, wordStart, end);
  if (!parseFloats(bytes, wordEnd, end, rows.values, rows.offset, rows.dimension)) return undefined;
  return rows.decodeWord(bytes, wordStart, wordEnd);
}

/** Parses a row whose word contains or consists of spaces, or throws an error that describes the invalid row. */
function parseIrregularRow(line: Line, rows: RowCollector): string {
  const { bytes, start, end } = line;
  const { dimension } = rows;
  const fields = splitLine(line);
  const wordFieldCount = fields.length - dimension;
  const firstField = skipBlanks(bytes, start);
  const isBlankWord = wordFieldCount === 0 && firstField > start && isValue(fields[0]);
  const decodeField = (field: string) => rows.decodeWord(Buffer.from(field, "latin1"));

  if (wordFieldCount < 1 && !isBlankWord) {
    if (!line.isTerminated && rows.expectsMoreRows) throw rows.createTruncatedError();
    throw createRowLengthError(decodeField(fields[0]), fields.length - 1, dimension);
  }
  if (wordFieldCount > 1 && NUMBER.test(fields[wordFieldCount - 1])) {
    const remedy =
      "Correct the row or the header; if the word ends in a number, join its parts with an underscore.";
    throw createRowLengthError(decodeField(fields[0]), countValues(fields), dimension, remedy);
  }

  let wordEnd = isBlankWord ? firstField - 1 : start;
  for (let i = 0; i < wordFieldCount; i++) wordEnd = skipField(bytes, skipBlanks(bytes, wordEnd), end);
  const word = rows.decodeWord(bytes, isBlankWord ? start : firstField, wordEnd);
  if (parseFloats(bytes, wordEnd, end, rows.values, rows.offset, dimension)) return word;

  if (!line.isTerminated && rows.expectsMoreRows) throw rows.createTruncatedError();
  const invalidField = fields
    .slice(wordFieldCount)
    .find((field) => !NUMBER.test(field) || !Number.isFinite(Math.fround(+field)));
  throw createNonFiniteError(word, Buffer.from(invalidField ?? "", "latin1").toString());
}

function skipField(bytes: Buffer, position: number, end: number): number {
  while (position < end && skipBlanks(bytes, position) === position) position++;
  return position;
}
