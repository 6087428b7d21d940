// The layout is in docs/tables.md. Files of version 1 must stay readable: any change requires a new version.
import { viewBytes, XinciError, type ByteWindow } from "@xinci/io";
import { addErrorContext, createInvalidTableError } from "../errors.ts";
import { MAX_WORD_BYTES } from "../limits.ts";
import { type RowBlock, type TableSource } from "../row-block.ts";
import { dequantiseRow, quantiseRow } from "./quantise.ts";
import type { RowCollector } from "./row-collector.ts";

export const XV_MAGIC = "\x89XV\r\n\x1a\n\0";
const MAGIC_BYTES = Buffer.from(XV_MAGIC, "latin1");
const VERSION = 1;
const FLOAT32 = 0;
const INT8 = 1;
const HEADER_BYTES = 24;
const GROUP_ROWS = 1024;
const ALIGNMENT = 8;

export async function* readXv(input: ByteWindow, rows: RowCollector): AsyncGenerator<void> {
  let position = 0;
  async function consumeBytes(length: number): Promise<Buffer> {
    if (input.bytes.length < length && !(await input.fill(length))) throw rows.createTruncatedError();
    const bytes = input.bytes.subarray(0, length);
    input.skip(length);
    position += length;
    return bytes;
  }

  const header = await consumeBytes(HEADER_BYTES);
  const [version, valueType, size, dimension] = readUint32s(header.subarray(MAGIC_BYTES.length));
  if (version > VERSION) {
    throw new XinciError(
      "TABLE_VERSION",
      `it is .xv version ${version}, and this release reads version ${VERSION}. Upgrade xinci.`,
      { details: { version } },
    );
  }
  if (version !== VERSION || valueType > INT8) throw createDamagedError("header");
  rows.setShape(dimension, size);
  const rowBytes = valueType === INT8 ? dimension : dimension * Float32Array.BYTES_PER_ELEMENT;
  const offsets: number[] = [];

  while (rows.readCount < size) {
    const groupRowCount = Math.min(GROUP_ROWS, size - rows.readCount);
    offsets.push(position);
    const ends = readUint32s(await consumeBytes(4 * groupRowCount));
    const starts = [0, ...ends];
    if (ends.some((end, row) => end < starts[row] || end - starts[row] > MAX_WORD_BYTES)) {
      throw createDamagedError(`word list after row ${rows.readCount}`);
    }
    const text = await consumeBytes(starts[groupRowCount]);
    const words = ends.map((end, row) => text.toString("utf8", starts[row], end));
    await consumeBytes(computePadding(position));
    const scales = valueType === INT8 ? Buffer.from(await consumeBytes(8 * groupRowCount)) : undefined;
    offsets.push(position);

    for (let row = 0; row < groupRowCount;) {
      const bufferedRowCount = Math.min(
        groupRowCount - row,
        Math.max(1, Math.floor(input.bytes.length / rowBytes)),
      );
      addRows(
        rows,
        words.slice(row, row + bufferedRowCount),
        await consumeBytes(bufferedRowCount * rowBytes),
        scales?.subarray(8 * row),
      );
      if (!rows.isBelowLimit) return;
      row += bufferedRowCount;
    }
    await consumeBytes(computePadding(position));
    yield;
  }
  const footer = encodeFooter(offsets);
  if (!footer.equals(await consumeBytes(footer.length)) || (await input.fill(1)))
    throw createDamagedError("end");
}

function addRows(rows: RowCollector, words: string[], values: Buffer, scales?: Buffer): void {
  const { buffer, byteOffset } = values;
  const rowBytes = values.length / words.length;
  try {
    for (let row = 0; row < words.length && rows.isBelowLimit; row++) {
      const bytes = new Uint8Array(buffer, byteOffset + row * rowBytes, rowBytes);
      if (scales) dequantiseRow(bytes, scales.readDoubleLE(8 * row), rows.values, rows.offset);
      else rows.setValueBytes(bytes);
      rows.checkFinite(words[row]);
      rows.addRow(words[row]);
    }
  } catch (error) {
    throw addErrorContext(`row ${rows.row}`, error, { row: rows.row });
  }
}

export async function* encodeXv(source: TableSource, quantised: boolean): AsyncGenerator<Uint8Array> {
  const { size, dimension } = source;
  const offsets: number[] = [];
  let position = 0;
  function emitBytes(...parts: Uint8Array[]): Uint8Array {
    const bytes = parts.length === 1 ? parts[0] : Buffer.concat(parts);
    position += bytes.length;
    return bytes;
  }

  yield emitBytes(
    MAGIC_BYTES,
    viewBytes(Uint32Array.of(VERSION, quantised ? INT8 : FLOAT32, size, dimension)),
  );
  for await (const { words, values } of regroupRows(source)) {
    offsets.push(position);
    const encodedWords = words.map((word) => Buffer.from(word));
    let end = 0;
    yield emitBytes(
      viewBytes(Uint32Array.from(encodedWords, (bytes) => (end += bytes.length))),
      ...encodedWords,
    );
    yield emitBytes(Buffer.alloc(computePadding(position)));
    const stored = quantised ? new Int8Array(values.length) : values;
    if (stored instanceof Int8Array) {
      const scales = Float64Array.from(words, (_, row) => {
        const range = [row * dimension, (row + 1) * dimension];
        return quantiseRow(values.subarray(...range), stored.subarray(...range));
      });
      yield emitBytes(viewBytes(scales));
    }
    offsets.push(position);
    yield emitBytes(viewBytes(stored));
    yield emitBytes(Buffer.alloc(computePadding(position)));
  }
  yield encodeFooter(offsets);
}

/** The source's rows in groups of GROUP_ROWS, each valid until the next is requested. */
async function* regroupRows(source: TableSource): AsyncGenerator<RowBlock> {
  const { dimension } = source;
  const values = new Float32Array(GROUP_ROWS * dimension);
  let words: string[] = [];
  for await (const block of source.blocks()) {
    for (const [row, word] of block.words.entries()) {
      values.set(block.values.subarray(row * dimension, (row + 1) * dimension), words.length * dimension);
      if (words.push(word) < GROUP_ROWS) continue;
      yield { words, values };
      words = [];
    }
  }
  if (words.length > 0) yield { words, values: values.subarray(0, words.length * dimension) };
}

function encodeFooter(offsets: number[]): Buffer {
  return Buffer.concat([viewBytes(BigUint64Array.from(offsets, BigInt)), MAGIC_BYTES]);
}

function readUint32s(bytes: Buffer): number[] {
  return Array.from(new Uint32Array(new Uint8Array(bytes).buffer));
}

function computePadding(position: number): number {
  return (ALIGNMENT - (position % ALIGNMENT)) % ALIGNMENT;
}

function createDamagedError(part: string): Error {
  return createInvalidTableError(`the .xv file's ${part} is damaged. Copy or convert it again.`);
}
