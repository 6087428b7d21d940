import { quoteText, type ByteWindow } from "@xinci/io";
import { createInvalidTableError } from "../errors.ts";
import { checkWordBytes } from "../limits.ts";
import type { TableSource } from "../row-block.ts";
import { appendText, encodeRows } from "./encode-rows.ts";
import { formatFloats } from "./format-floats.ts";
import { readLines } from "./read-lines.ts";
import { type RowCollector, createRowLengthError } from "./row-collector.ts";

const COMMA = 0x2c;
const OPENING_BRACKET = 0x5b;
const EXPECTED_SHAPE = 'Each line must be like {"word": "茶叶", "vector": [0.5, -1]}.';

export function readJsonLines(input: ByteWindow, rows: RowCollector): AsyncGenerator<void> {
  return readLines(input, ({ bytes, start, end, lineNumber }) => {
    rows.line = lineNumber;
    const { word, vector } = parseRow(rows.decoder.decodeRange(bytes, start, end, rows));
    checkWordBytes(Buffer.byteLength(word));
    if (rows.dimension === 0) rows.setShape(vector.length);
    if (vector.length !== rows.dimension) throw createRowLengthError(word, vector.length, rows.dimension);
    rows.checkRowCount();
    const { values, offset } = rows;
    vector.forEach((value, i) => {
      if (typeof value !== "number")
        throw createInvalidTableError(
          `value ${i + 1} of ${quoteText(word)} is not a JSON number. ${EXPECTED_SHAPE}`,
        );
      values[offset + i] = value;
    });
    rows.checkFinite(word);
    rows.addRow(word);
    return rows.isBelowLimit;
  });
}

export function encodeJsonLines(source: TableSource): AsyncGenerator<Uint8Array> {
  return encodeRows(source, "", (output, word, vector) => {
    appendText(output, `{"word":${JSON.stringify(word)},"vector":`);
    const firstSeparator = output.length;
    output.length = formatFloats(vector, COMMA, output.view, output.length);
    output.bytes[firstSeparator] = OPENING_BRACKET;
    appendText(output, "]}\n");
  });
}

function parseRow(text: string): { word: string; vector: unknown[] } {
  let row: { word?: unknown; vector?: unknown } | null;
  try {
    row = JSON.parse(text);
  } catch {
    throw createInvalidTableError(`it is not valid JSON. ${EXPECTED_SHAPE}`);
  }
  if (typeof row?.word !== "string" || !Array.isArray(row.vector)) {
    throw createInvalidTableError(`it lacks a word or a vector. ${EXPECTED_SHAPE}`);
  }
  return { word: row.word, vector: row.vector };
}
