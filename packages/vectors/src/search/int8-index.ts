import { XinciError } from "@xinci/io";
import { createKernel, getEndOffset, roundUpToMultiple, type Kernel } from "../kernel.ts";
import { MAX_INDEX_BYTES } from "../limits.ts";
import { invertNorm, norm } from "./dot.ts";

interface RowSource {
  readonly size: number;
  readonly dimension: number;
  row(index: number): Float32Array;
}

/** Receives, in any order, every row whose cosine to `vector` might reach `threshold`. */
export interface Search {
  readonly vector: Float32Array;
  readonly threshold: number;
  /** The row's true cosine lies from `low` to `high`. */
  addCandidate(row: number, low: number, high: number): void;
}

/** The kernel reads each code as this many times its value. */
const CODE_GAIN = 256;
const MAX_INT16 = 2 ** 15 - 1;
/** Covers the float32 rounding of scales, errors and estimates. */
const ROUNDING_ERROR = 1e-6;
/** All queries of a pass scan one tile of rows while it is in the cache. Smaller tiles would fragment a single query's reads. */
const TILE_ROWS = 8192;
const PASS_QUERIES = 32;
const SIMD_BYTES = 16;
const KERNEL_ROWS = 4;

/**
 * The unit rows as int8, each with the norm of its rounding error. By Cauchy-Schwarz, that norm
 * bounds the error of its cosine to any unit query, so a scan never misses a row.
 */
export class Int8Index {
  #largestRowError = 0;
  readonly #size: number;
  readonly #stride: number;
  readonly #queryScale: number;
  readonly #tileStarts: number[];
  readonly #kernel: Kernel;
  readonly #queries: Int16Array;
  readonly #vector: Float32Array;
  readonly #rows: Int32Array;
  readonly #estimates: Float32Array;
  readonly #scales: Float32Array;
  readonly #errors: Float32Array;
  readonly #codes: Int8Array;

  constructor(table: RowSource, norms: Float64Array) {
    this.#size = table.size;
    const stride = (this.#stride = roundUpToMultiple(table.dimension, SIMD_BYTES));
    // The finest scale at which no dot product with a rounded unit query can overflow an int32.
    const root = Math.sqrt(table.dimension);
    this.#queryScale = Math.min(MAX_INT16, Math.floor(2 ** 31 / (MAX_INT16 * root) - root));
    const capacity = roundUpToMultiple(table.size, KERNEL_ROWS);
    this.#tileStarts = Array.from({ length: Math.ceil(capacity / TILE_ROWS) }, (_, tile) => tile * TILE_ROWS);
    const byteLength = (2 * PASS_QUERIES + 4) * stride + 8 * TILE_ROWS + capacity * (8 + stride);
    if (byteLength > MAX_INDEX_BYTES) {
      throw new XinciError(
        "TABLE_TOO_LARGE",
        `Searching ${table.size} words of dimension ${table.dimension} needs an index of ${byteLength} bytes, and the limit is ${MAX_INDEX_BYTES}.`,
        { details: { limit: MAX_INDEX_BYTES } },
      );
    }
    const { kernel, buffer } = createKernel(byteLength);
    this.#kernel = kernel;
    this.#queries = new Int16Array(buffer, 0, PASS_QUERIES * stride);
    this.#vector = new Float32Array(buffer, getEndOffset(this.#queries), stride);
    this.#rows = new Int32Array(buffer, getEndOffset(this.#vector), TILE_ROWS);
    this.#estimates = new Float32Array(buffer, getEndOffset(this.#rows), TILE_ROWS);
    this.#scales = new Float32Array(buffer, getEndOffset(this.#estimates), capacity);
    this.#errors = new Float32Array(buffer, getEndOffset(this.#scales), capacity);
    this.#codes = new Int8Array(buffer, getEndOffset(this.#errors), capacity * stride);
    for (let row = 0; row < table.size; row++) this.#setRow(row, table.row(row), norms[row]);
  }

  runSearches(searches: readonly Search[]): void {
    for (let passStart = 0; passStart < searches.length; passStart += PASS_QUERIES) {
      const pass = searches.slice(passStart, passStart + PASS_QUERIES);
      const queryErrors = pass.map((search, slot) => this.#setQuery(slot, search.vector));
      // Starting where the last pass ended finds that part of the index still in the cache.
      for (const startRow of this.#tileStarts.reverse()) {
        for (let slot = 0; slot < pass.length; slot++)
          this.#scanTile(startRow, slot, pass[slot], queryErrors[slot]);
      }
    }
  }

  estimateCosines(query: Float32Array, rows: Int32Array): Float32Array {
    this.#setQuery(0, query);
    const cosines = new Float32Array(rows.length);
    for (let startRow = 0; startRow < rows.length; startRow += TILE_ROWS) {
      const tile = rows.subarray(startRow, startRow + TILE_ROWS);
      // Entries past the tile are rows left by earlier calls, which is all the padding that the kernel needs.
      this.#rows.set(tile);
      this.#kernel.gatherEstimates(
        this.#codes.byteOffset,
        this.#scales.byteOffset,
        this.#stride,
        this.#queries.byteOffset,
        tile.length,
        this.#rows.byteOffset,
        this.#estimates.byteOffset,
      );
      cosines.set(this.#estimates.subarray(0, tile.length), startRow);
    }
    return cosines;
  }

  #scanTile(startRow: number, slot: number, search: Search, queryError: number): void {
    const count = this.#kernel.scanRows(
      this.#codes.byteOffset,
      this.#scales.byteOffset,
      this.#errors.byteOffset,
      this.#stride,
      this.#queries.byteOffset + 2 * slot * this.#stride,
      startRow,
      Math.min(startRow + TILE_ROWS, this.#size),
      search.threshold - queryError,
      this.#rows.byteOffset,
      this.#estimates.byteOffset,
    );
    for (let i = 0; i < count; i++) {
      const row = this.#rows[i];
      const estimate = this.#estimates[row - startRow];
      const error = this.#errors[row] + queryError;
      search.addCandidate(row, estimate - error, estimate + error);
    }
  }

  #setRow(row: number, vector: Float32Array, rowNorm: number): void {
    if (rowNorm === 0) return;
    this.#vector.set(vector);
    this.#kernel.quantiseRow(
      this.#codes.byteOffset,
      this.#scales.byteOffset,
      this.#errors.byteOffset,
      this.#stride,
      row,
      this.#vector.byteOffset,
      rowNorm,
      CODE_GAIN * this.#queryScale,
    );
    this.#largestRowError = Math.max(this.#largestRowError, this.#errors[row]);
  }

  /** Returns an upper bound on the error that rounding the query adds to a row's cosine. */
  #setQuery(slot: number, vector: Float32Array): number {
    const scale = this.#queryScale * invertNorm(norm(vector));
    let squaredError = 0;
    for (let i = 0; i < vector.length; i++) {
      const scaled = vector[i] * scale;
      const code = Math.floor(scaled + 0.5);
      // In each run of 16, the eight even dimensions come before the eight odd ones.
      this.#queries[slot * this.#stride + (i & ~15) + 8 * (i & 1) + ((i & 15) >> 1)] = code;
      squaredError += (scaled - code) * (scaled - code);
    }
    return ((1 + this.#largestRowError) * Math.sqrt(squaredError)) / this.#queryScale + ROUNDING_ERROR;
  }
}
