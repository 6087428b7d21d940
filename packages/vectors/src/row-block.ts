import { quoteText } from "@xinci/io";
import { createInvalidTableError } from "./errors.ts";

/** Consecutive rows of a table. `values` holds their vectors in row-major order. */
export interface RowBlock {
  words: string[];
  values: Float32Array;
}

export type RowBlocks = Iterable<RowBlock> | AsyncIterable<RowBlock>;

export interface TableSource {
  readonly size: number;
  readonly dimension: number;
  /**
   * Restarts at the first row on every call, because a writer that renames words reads them twice.
   * A block need only stay valid until the next is requested.
   */
  blocks(): RowBlocks;
}

export const ROWS_PER_BLOCK = 1024;

export function getBlockDimension({ words, values }: RowBlock): number {
  return values.length / words.length;
}

export function checkRowBlock({ words, values }: RowBlock, dimension: number): void {
  if (values.length !== words.length * dimension) {
    throw createInvalidTableError(
      `${words.length} words of dimension ${dimension} need ${words.length * dimension} values, but there are ${values.length}.`,
    );
  }
  const index = findNonFinite(values, 0, values.length);
  if (index >= 0) {
    const word = words[Math.floor(index / dimension)];
    throw createInvalidTableError(`${quoteText(word)} has ${values[index]}, which is not a finite number.`);
  }
}

/** The index of the first NaN or infinity in the range, or -1. */
export function findNonFinite(values: Float32Array, start: number, end: number): number {
  let i = start;
  // A double-precision sum of float32 values is finite exactly when they all are, and needs a quarter of the branches.
  while (i + 3 < end && Number.isFinite(values[i] + values[i + 1] + (values[i + 2] + values[i + 3]))) i += 4;
  for (; i < end; i++) if (!Number.isFinite(values[i])) return i;
  return -1;
}
