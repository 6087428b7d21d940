import { open } from "node:fs/promises";
import { basename } from "node:path";
import {
  ByteWindow,
  extractFiles,
  readRawChunks,
  wrapReadError,
  XinciError,
  type ProgressCallback,
} from "@xinci/io";
import { type Detection, detectFormat, type TableFormat } from "./formats/detect-format.ts";
import { readJsonLines } from "./formats/json-lines.ts";
import { readNpy, readSafetensors } from "./formats/matrix-files.ts";
import { RowCollector, type RowFilter } from "./formats/row-collector.ts";
import { WordDecoder } from "./formats/word-decoder.ts";
import { readWord2vecBinary } from "./formats/word2vec-binary.ts";
import { readWord2vecText } from "./formats/word2vec-text.ts";
import { readXv } from "./formats/xv.ts";
import { createMemoryCheck, MAX_LINE_BYTES } from "./limits.ts";
import { getBlockDimension, ROWS_PER_BLOCK, type RowBlock } from "./row-block.ts";
import { VectorTable } from "./vector-table.ts";

export interface ReadOptions {
  /** Read only this many rows from the start of the file. */
  limit?: number;
  /** A TextDecoder label. The default is UTF-8. */
  encoding?: string;
  /** Called for each distinct row whenever the file is decoded. It may modify `vector`; returning false omits the row. */
  filterRow?: RowFilter;
  onWarning?: (message: string) => void;
  /** Counts the file's stored bytes. */
  onProgress?: ProgressCallback;
}

export interface StreamOptions extends ReadOptions {
  /** Overwrite a block's values once the next is requested. Garbage-collecting the blocks takes as long as reading them. */
  reuse?: boolean;
  /** Skip the checks for duplicate words and non-finite values, because an earlier pass found none. */
  skipValidation?: boolean;
}

export interface TableDescription {
  words: number;
  dimension: number;
  format: TableFormat;
}

const UTF8_BOM = Buffer.from("\ufeff");
const NON_TABLE_MEMBER = /^(\._|(readme|licen[cs]e)(\.|$))/i;

export async function readTable(path: string, options: ReadOptions = {}): Promise<VectorTable> {
  const checkMemory = createMemoryCheck(path);
  const blocks: RowBlock[] = [];
  const { dimension } = await drainGenerator(readRowBlocks(path, options), (block) => {
    checkMemory(blocks.length * ROWS_PER_BLOCK + block.words.length, getBlockDimension(block));
    blocks.push(block);
  });
  return new VectorTable(blocks, dimension);
}

/** Validates every row, keeping the words in memory but not the values. */
export function describeTable(path: string, options: ReadOptions = {}): Promise<TableDescription> {
  return drainGenerator(readRowBlocks(path, { ...options, reuse: true }));
}

/** Streams a table without its duplicate words. All blocks but the last are full. */
export async function* readRowBlocks(
  path: string,
  options: StreamOptions = {},
): AsyncGenerator<RowBlock, TableDescription> {
  const { limit, encoding, onWarning, onProgress, reuse = false } = options;
  if (limit !== undefined && !(Number.isInteger(limit) && limit > 0)) {
    throw new RangeError(`limit must be an integer above 0, not ${limit}.`);
  }
  let name = path;
  try {
    const decoder = new WordDecoder(encoding);
    const isUtf16 = decoder.encoding.startsWith("utf-16");
    const rows = new RowCollector(isUtf16 ? new WordDecoder() : decoder, options);
    let format: TableFormat | undefined;
    await using file = await open(path);

    for await (const extracted of extractFiles({ input: new ByteWindow(readRawChunks(file, onProgress)) })) {
      const { member } = extracted;
      const input = isUtf16
        ? new ByteWindow(transcodeToUtf8(extracted.input, decoder.encoding))
        : extracted.input;
      const detection = await detectInputFormat(input, path);
      if (member !== undefined && !isTableMember(member, detection)) continue;
      if (detection.format === undefined) throw detection.error;
      if (format) {
        onWarning?.(`${name}: the archive also holds the table ${member}. To use that one, extract it.`);
        break;
      }
      format = detection.format;
      if (member !== undefined) name = `${path} (${member})`;
      for await (const _ of readRows(detection, input, rows, path)) yield* rows.takeBlocks(reuse);
      if (!rows.isBelowLimit) break;
    }

    if (!format) {
      throw new XinciError(
        "TABLE_FORMAT",
        "it is an archive with no vector table inside. Extract it and give the table's own path.",
      );
    }
    for (const warning of rows.finishReading()) onWarning?.(`${name}: ${warning}`);
    yield* rows.takeBlocks(reuse);
    return { words: rows.size, dimension: rows.dimension, format };
  } catch (cause) {
    const error = wrapReadError(name, cause);
    if (error === cause) throw error;
    throw new XinciError(error.code, `Cannot read ${error.message}`, {
      details: { ...error.details, file: path },
      cause,
    });
  }
}

async function detectInputFormat(input: ByteWindow, path: string): Promise<Detection> {
  if (UTF8_BOM.equals(await input.peek(UTF8_BOM.length))) input.skip(UTF8_BOM.length);
  const detection = detectFormat(await input.peek(MAX_LINE_BYTES), path);
  // If a read error shortened the sample, report that error instead.
  if (detection.format === undefined) await input.fill(MAX_LINE_BYTES);
  return detection;
}

function isTableMember(member: string, detection: Detection): boolean {
  // Word counts and lines such as "Version 1.0" parse as tables of dimension 1.
  const isList = detection.format === "word2vec-text" && !detection.header && detection.dimension === 1;
  const needsVocabulary = detection.format === "npy" || detection.format === "safetensors";
  return (
    detection.format !== undefined && !isList && !needsVocabulary && !NON_TABLE_MEMBER.test(basename(member))
  );
}

/** Each reader yields whenever it may have filled a block. */
function readRows(
  detection: Detection & { format: TableFormat },
  input: ByteWindow,
  rows: RowCollector,
  path: string,
): AsyncGenerator<void> {
  switch (detection.format) {
    case "word2vec-text":
      return readWord2vecText(input, rows, detection.header);
    case "word2vec-binary":
      return readWord2vecBinary(input, rows, detection.header);
    case "jsonl":
      return readJsonLines(input, rows);
    case "xv":
      return readXv(input, rows);
    case "npy":
      return readNpy(input, rows, path);
    case "safetensors":
      return readSafetensors(rows, path);
  }
}

/** The parsers search for ASCII bytes, and UTF-16 is the only supported encoding that is not ASCII-compatible. */
async function* transcodeToUtf8(input: ByteWindow, encoding: string): AsyncGenerator<Buffer> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  for await (const chunk of input.readRemaining()) yield Buffer.from(decoder.decode(chunk, { stream: true }));
}

/** Runs a generator to its end and returns its return value. */
export async function drainGenerator<Item, Result>(
  generator: AsyncGenerator<Item, Result>,
  onItem?: (item: Item) => void,
): Promise<Result> {
  let result!: Result;
  // Unlike direct calls of `next`, a loop closes the generator if `onItem` throws.
  async function* captureResult(): AsyncGenerator<Item> {
    result = yield* generator;
  }
  for await (const item of captureResult()) onItem?.(item);
  return result;
}
