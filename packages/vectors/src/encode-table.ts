import { encodedRowsBySource, type EncodedRows } from "./encoded-rows.ts";
import { addErrorContext, createInvalidTableError } from "./errors.ts";
import { encodeJsonLines } from "./formats/json-lines.ts";
import { renameSpacedWords } from "./formats/rename-spaced-words.ts";
import { encodeWord2vecBinary } from "./formats/word2vec-binary.ts";
import { formatHeader } from "./formats/word2vec-header.ts";
import { encodeWord2vecText } from "./formats/word2vec-text.ts";
import { encodeXv } from "./formats/xv.ts";
import { checkDimension, checkWordBytes } from "./limits.ts";
import { checkRowBlock, type TableSource } from "./row-block.ts";

/** The extensions of the formats that consist of one file. */
export type TableExtension = "vec" | "txt" | "bin" | "jsonl" | "xv";

export interface WriteOptions {
  onWarning?: (message: string) => void;
  onProgress?: (writtenRowCount: number, totalRowCount: number) => void;
  /** Store one byte per value and a scale per row. For .xv only. */
  quantise?: boolean;
}

/** The bytes that `writeTable` would write to a file with `extension`. The caller may keep the chunks. */
export function encodeTable(
  source: TableSource,
  extension: TableExtension,
  options: WriteOptions = {},
): AsyncIterable<Uint8Array> {
  return copyChunks(encodeChunks(source, extension, "the table", options));
}

/** Each chunk is valid only until the next is requested. `name` appears in errors. */
export function encodeChunks(
  table: TableSource,
  extension: TableExtension,
  name: string,
  options: WriteOptions,
): AsyncIterable<Uint8Array> {
  const encodedRows = encodedRowsBySource.get(table);
  if (extension === "bin" && encodedRows) return copyEncodedRows(table, encodedRows, name, options);
  const { quantise = false, onWarning } = options;
  const source = validateSource(table, name, options);
  switch (extension) {
    case "vec":
    case "txt":
      return encodeWord2vecText(renameSpacedWords(source, onWarning));
    case "bin":
      return encodeWord2vecBinary(renameSpacedWords(source, onWarning));
    case "jsonl":
      return encodeJsonLines(source);
    case "xv":
      return encodeXv(source, quantise);
  }
}

async function* copyEncodedRows(
  table: TableSource,
  { readChunks, remainingRows }: EncodedRows,
  name: string,
  { onProgress, onWarning }: WriteOptions,
): AsyncGenerator<Uint8Array> {
  yield Buffer.from(formatHeader(table));
  for await (const { bytes, rowCount } of readChunks()) {
    yield bytes;
    onProgress?.(rowCount, table.size);
  }
  if (!remainingRows) return;
  const copiedRowCount = table.size - remainingRows.size;
  const source = validateSource(remainingRows, name, {
    onProgress: (rowCount) => onProgress?.(copiedRowCount + rowCount, table.size),
  });
  yield* encodeWord2vecBinary(renameSpacedWords(source, onWarning, table), "");
}

export async function* copyChunks(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) yield Buffer.from(chunk);
}

/** Wraps a source so that it reports progress, and throws on anything that could not be read back. `name` appears in errors. */
export function validateSource(source: TableSource, name: string, { onProgress }: WriteOptions): TableSource {
  const { size, dimension } = source;
  function runCheck(check: () => void): void {
    try {
      check();
    } catch (error) {
      throw addErrorContext(`Cannot write ${name}`, error, { file: name });
    }
  }
  runCheck(() => checkDimension(dimension));
  return {
    size,
    dimension,
    async *blocks() {
      let rowCount = 0;
      for await (const block of source.blocks()) {
        runCheck(() => {
          checkRowBlock(block, dimension);
          for (const word of block.words) checkWordBytes(Buffer.byteLength(word));
        });
        rowCount += block.words.length;
        onProgress?.(rowCount, size);
        yield block;
      }
      runCheck(() => {
        if (rowCount !== size)
          throw createInvalidTableError(`the source's size is ${size}, but it yielded ${rowCount} rows.`);
      });
    },
  };
}
