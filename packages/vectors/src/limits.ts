import { totalmem } from "node:os";
import { XinciError } from "@xinci/io";
import { createInvalidTableError } from "./errors.ts";

/** A JavaScript Map or Set holds at most 2^24 entries. */
export const MAX_WORDS = 16_000_000;
export const MAX_DIMENSION = 16_384;
export const MAX_WORD_BYTES = 16_384;
export const MAX_LINE_BYTES = 1024 * 1024;
/** The search index takes one byte per value, within WebAssembly's 4 GiB address space. */
export const MAX_INDEX_BYTES = 2 ** 32 - 2 ** 16;

/** The fraction of the machine's or container's memory that a table and its index may occupy. */
const MEMORY_FRACTION = 0.8;
/** Four bytes in the table and one in the index. */
const BYTES_PER_LOADED_VALUE = 5;

/** Returns a function that throws before the operating system would kill the process for lack of memory. */
export function createMemoryCheck(path: string): (rowCount: number, dimension: number) => void {
  const memoryBytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return (rowCount, dimension) => {
    const limit = Math.floor((MEMORY_FRACTION * memoryBytes) / (BYTES_PER_LOADED_VALUE * dimension));
    if (rowCount <= limit) return;
    throw new XinciError(
      "TABLE_TOO_LARGE",
      `Cannot read ${path}: ${Math.round(memoryBytes / 1e6)} MB of memory hold at most ${limit} words of dimension ${dimension}, and it has more.`,
      { details: { file: path, limit } },
    );
  };
}

export function checkDimension(dimension: number): void {
  if (!Number.isInteger(dimension) || dimension < 1 || dimension > MAX_DIMENSION) {
    throw createInvalidTableError(
      `the dimension is ${dimension}, but must be an integer from 1 to ${MAX_DIMENSION}.`,
    );
  }
}

export function checkWordBytes(byteLength: number): void {
  if (byteLength > MAX_WORD_BYTES) {
    throw createInvalidTableError(
      `the word is longer than the limit of ${MAX_WORD_BYTES} bytes. Correct or remove the row.`,
    );
  }
}
