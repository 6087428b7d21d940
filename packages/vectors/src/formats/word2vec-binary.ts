import { viewBytes, type ByteWindow } from "@xinci/io";
import { addErrorContext } from "../errors.ts";
import { checkWordBytes } from "../limits.ts";
import type { TableSource } from "../row-block.ts";
import { findWordEnd, isLineBreak, MAX_PHRASE_BYTES, type BinaryRowLayout } from "./binary-word-end.ts";
import { appendText, encodeRows } from "./encode-rows.ts";
import { LINE_FEED, SPACE } from "./read-lines.ts";
import type { RowCollector } from "./row-collector.ts";
import { formatHeader, type Header } from "./word2vec-header.ts";

export async function* readWord2vecBinary(
  input: ByteWindow,
  rows: RowCollector,
  { dimension, size }: Header,
): AsyncGenerator<void> {
  rows.setShape(dimension, size);
  input.skip(input.bytes.indexOf(LINE_FEED) + 1);
  const layout: BinaryRowLayout = {
    dimension,
    hasLineBreaks: undefined,
    isUtf8Table: rows.decoder.encoding === "utf-8",
  };
  for (let isLastChunk = false; ;) {
    try {
      input.skip(parseRows(input.bytes, rows, layout, isLastChunk));
      if (!rows.isBelowLimit) return;
      // This rethrows a read error that `peek` deferred.
      if (isLastChunk && !(await input.fill(input.bytes.length + 1))) {
        if (rows.expectsMoreRows) throw rows.createTruncatedError();
        return;
      }
    } catch (error) {
      throw addErrorContext(`row ${rows.row}`, error, { row: rows.row });
    }
    yield;
    const { length } = input.bytes;
    isLastChunk = (await input.peek(length + 1)).length === length;
  }
}

export function encodeWord2vecBinary(
  source: TableSource,
  header = formatHeader(source),
): AsyncGenerator<Uint8Array> {
  return encodeRows(source, header, (output, word, vector) => {
    appendText(output, word);
    output.bytes[output.length++] = SPACE;
    output.bytes.set(viewBytes(vector), output.length);
    output.length += vector.byteLength;
    output.bytes[output.length++] = LINE_FEED;
  });
}

/** Parses the complete rows in `bytes`, and returns the number of bytes consumed. */
function parseRows(bytes: Buffer, rows: RowCollector, layout: BinaryRowLayout, isLastChunk: boolean): number {
  const { buffer, byteOffset } = bytes;
  const valueBytes = layout.dimension * Float32Array.BYTES_PER_ELEMENT;
  const lookaheadBytes = isLastChunk ? 0 : MAX_PHRASE_BYTES + 1;
  let start = 0;
  while (rows.isBelowLimit) {
    while (start < bytes.length && isLineBreak(bytes[start])) start++;
    if (start === bytes.length) break;
    rows.checkRowCount();
    let firstSpace = start;
    while (firstSpace < bytes.length && bytes[firstSpace] !== SPACE) firstSpace++;
    checkWordBytes(firstSpace - start);
    if (firstSpace + 1 + valueBytes + lookaheadBytes > bytes.length) break;
    const wordEnd = findWordEnd(bytes, firstSpace, layout);
    const word = rows.decodeWord(bytes, start, wordEnd);
    rows.setValueBytes(new Uint8Array(buffer, byteOffset + wordEnd + 1, valueBytes));
    rows.checkFinite(word);
    rows.addRow(word);
    start = wordEnd + 1 + valueBytes;
    layout.hasLineBreaks = isLineBreak(bytes[start]);
  }
  return start;
}
