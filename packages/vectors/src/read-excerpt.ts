import { stat } from "node:fs/promises";
import { encodedRowsBySource } from "./encoded-rows.ts";
import { createChangedFileError } from "./errors.ts";
import { BinaryRowCopier } from "./formats/binary-row-copier.ts";
import { createMemoryCheck } from "./limits.ts";
import { drainGenerator, readRowBlocks, readTable, type ReadOptions } from "./read-table.ts";
import { getBlockDimension, ROWS_PER_BLOCK, type RowBlock, type TableSource } from "./row-block.ts";
import { computeRowNorms } from "./row-math.ts";
import { VectorTable } from "./vector-table.ts";

export interface ExcerptOptions extends ReadOptions {
  /** Load this many rows from the start. */
  head: number;
  /** Selects the later rows to load. It is called for each in order. */
  keep?(word: string, vector: Float32Array, norm: number): boolean;
}

export interface Excerpt {
  /** The loaded rows, in the file's order. */
  table: VectorTable;
  /** The row index in `whole` of each loaded row. */
  rows: Int32Array;
  /** Every row, read from the file again on each use; or `table` itself if every row was loaded. */
  whole: TableSource;
}

/** Validates an entire table and loads a subset of its rows. A pipe cannot be read twice, so all its rows are loaded. */
export async function readExcerpt(
  path: string,
  { head, keep, ...options }: ExcerptOptions,
): Promise<Excerpt> {
  const fileVersion = await getFileVersion(path);
  if (fileVersion === undefined) {
    const table = await readTable(path, options);
    return { table, rows: new Int32Array(table.size).map((_, row) => row), whole: table };
  }
  const checkMemory = createMemoryCheck(path);
  const copier = new BinaryRowCopier(path);
  const blocks: RowBlock[] = [];
  const rows: number[] = [];
  let nextRow = 0;
  let hasWarnings = false;
  function onWarning(message: string): void {
    hasWarnings = true;
    options.onWarning?.(message);
  }
  function loadRows(block: RowBlock): void {
    const dimension = getBlockDimension(block);
    checkMemory(rows.length, dimension);
    copier.observeWords(block.words);
    if (nextRow + block.words.length <= head) {
      blocks.push({ words: block.words, values: block.values.slice() });
      block.words.forEach(() => rows.push(nextRow++));
      return;
    }
    const norms = computeRowNorms(block.values, dimension);
    for (let index = 0; index < block.words.length; index++, nextRow++) {
      const vector = block.values.subarray(index * dimension, (index + 1) * dimension);
      if (nextRow >= head && !keep?.(block.words[index], vector, norms[index])) continue;
      const rowInBlock = (rows.push(nextRow) - 1) % ROWS_PER_BLOCK;
      if (rowInBlock === 0) blocks.push({ words: [], values: new Float32Array(ROWS_PER_BLOCK * dimension) });
      blocks.at(-1)!.words.push(block.words[index]);
      blocks.at(-1)!.values.set(vector, rowInBlock * dimension);
    }
  }
  const observedFilter = options.filterRow && copier.observeFilter(options.filterRow);
  const {
    words: size,
    dimension,
    format,
  } = await drainGenerator(
    readRowBlocks(path, { ...options, filterRow: observedFilter, onWarning, reuse: true }),
    loadRows,
  );
  const table = new VectorTable(
    blocks.map(({ words, values }) => ({ words, values: values.subarray(0, words.length * dimension) })),
    dimension,
  );
  const excerpt = { table, rows: Int32Array.from(rows), whole: table };
  if (table.size === size) return excerpt;

  async function checkUnchanged(): Promise<void> {
    if ((await getFileVersion(path)) !== fileVersion) throw createChangedFileError(path);
  }
  async function* rereadBlocks(): AsyncGenerator<RowBlock> {
    await checkUnchanged();
    const { limit, encoding, filterRow } = options;
    yield* readRowBlocks(path, { limit, encoding, filterRow, reuse: true, skipValidation: !hasWarnings });
  }
  const isUtf8 = new TextDecoder(options.encoding).encoding === "utf-8";
  const canCopyRows = format === "word2vec-binary" && isUtf8 && !hasWarnings;
  const encodedRows = canCopyRows
    ? await copier.getEncodedRows({ size, dimension }, checkUnchanged)
    : undefined;
  const source = { size, dimension, blocks: rereadBlocks };
  if (encodedRows) encodedRowsBySource.set(source, encodedRows);
  return { ...excerpt, whole: source };
}

/** Undefined for anything but a regular file. */
async function getFileVersion(path: string): Promise<string | undefined> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFile() ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : undefined;
}
