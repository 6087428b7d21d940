import { quoteText, viewBytes, XinciError } from "@xinci/io";
import { createInvalidTableError, formatCount } from "../errors.ts";
import { checkDimension, checkWordBytes, MAX_WORDS } from "../limits.ts";
import { findNonFinite, ROWS_PER_BLOCK, type RowBlock } from "../row-block.ts";
import { StringInterner } from "../string-interner.ts";
import { WarningCounter } from "../warning-counter.ts";
import type { TextPosition, WordDecoder } from "./word-decoder.ts";

export type RowFilter = (word: string, vector: Float32Array) => boolean;

interface RowCollectorOptions {
  limit?: number;
  skipValidation?: boolean;
  filterRow?: RowFilter;
}

/**
 * The logic that all format readers have in common: blocks, the row limit, the header's row count and duplicates.
 * A reader writes a row into `values` at `offset`, then calls `addRow`.
 */
export class RowCollector implements TextPosition {
  dimension = 0;
  /** Rows read, including duplicate and filtered ones. */
  readCount = 0;
  /** Rows added to blocks. */
  size = 0;
  /** The current line of a text format. */
  line: number | undefined;
  readonly decoder: WordDecoder;
  readonly #limit: number;
  readonly #skipValidation: boolean;
  readonly #filterRow: RowFilter | undefined;
  #declaredCount: number | undefined;
  #words: string[] = [];
  #values: Float32Array | undefined;
  #valueBytes: Uint8Array | undefined;
  #blocks: RowBlock[] = [];
  readonly #reusableValues: Float32Array[] = [];
  readonly #seenWords = new StringInterner();
  readonly #duplicates = new WarningCounter();

  constructor(
    decoder: WordDecoder,
    { limit = Infinity, skipValidation = false, filterRow }: RowCollectorOptions,
  ) {
    this.decoder = decoder;
    this.#limit = limit;
    this.#skipValidation = skipValidation;
    this.#filterRow = filterRow;
  }

  /** The current row, counted from 1. */
  get row(): number {
    return this.readCount + 1;
  }

  get isBelowLimit(): boolean {
    return this.readCount < this.#limit;
  }

  /** True while the header declares rows that are within the limit and still unread. */
  get expectsMoreRows(): boolean {
    return this.isBelowLimit && this.readCount < (this.#declaredCount ?? 0);
  }

  get values(): Float32Array {
    return (this.#values ??= this.#reusableValues.pop() ?? new Float32Array(ROWS_PER_BLOCK * this.dimension));
  }

  get offset(): number {
    return this.#words.length * this.dimension;
  }

  setShape(dimension: number, declaredCount?: number): void {
    checkDimension(dimension);
    if (declaredCount !== undefined && Math.min(declaredCount, this.#limit) > MAX_WORDS) {
      throw createTooManyWordsError(
        `the header declares ${declaredCount} words, and the limit is ${MAX_WORDS}.`,
      );
    }
    this.dimension = dimension;
    this.#declaredCount = declaredCount;
  }

  decodeWord(bytes: Buffer, start = 0, end = bytes.length): string {
    checkWordBytes(end - start);
    return this.decoder.decodeRange(bytes, start, end, this);
  }

  /** Sets the current row's values from little-endian float32 bytes. */
  setValueBytes(bytes: Uint8Array): void {
    (this.#valueBytes ??= viewBytes(this.values)).set(bytes, this.offset * Float32Array.BYTES_PER_ELEMENT);
  }

  checkFinite(word: string): void {
    if (this.#skipValidation) return;
    const index = findNonFinite(this.values, this.offset, this.offset + this.dimension);
    if (index >= 0) throw createNonFiniteError(word, String(this.values[index]));
  }

  checkRowCount(): void {
    if (this.readCount === this.#declaredCount) {
      throw new XinciError(
        "TABLE_EXTRA_ROWS",
        `the header declares ${this.readCount} words, but more follow. Correct the header.`,
        {
          details: { rowCount: this.readCount },
        },
      );
    }
    if (this.readCount === MAX_WORDS)
      throw createTooManyWordsError(`there are more than ${MAX_WORDS} words, the limit.`);
  }

  addRow(word: string): void {
    this.readCount++;
    const seenCount = this.#seenWords.size;
    if (!this.#skipValidation && this.#seenWords.add(word) < seenCount)
      return this.#duplicates.add(quoteText(word));
    if (this.#filterRow?.(word, this.values.subarray(this.offset, this.offset + this.dimension)) === false)
      return;
    this.size++;
    if (this.#words.push(word) === ROWS_PER_BLOCK) this.#closeBlock(this.values);
  }

  *takeBlocks(reuse: boolean): Generator<RowBlock> {
    if (this.decoder.isEncodingRejected(this.readCount)) this.decoder.checkEncoding(this.readCount);
    for (const block of this.#blocks.splice(0)) {
      yield block;
      if (reuse) this.#reusableValues.push(block.values);
    }
  }

  createTruncatedError(rowCount = this.readCount): XinciError {
    const declared =
      this.#declaredCount === undefined ? "" : `the header declares ${this.#declaredCount} words, but `;
    return new XinciError(
      "TABLE_TRUNCATED",
      `the file is truncated: ${declared}it holds ${formatCount(rowCount, "complete row")}. Download or copy it again.`,
      { details: { rowCount, declaredCount: this.#declaredCount } },
    );
  }

  /** Closes the last block and returns the warnings. */
  finishReading(): string[] {
    this.decoder.checkEncoding(this.readCount);
    if (this.expectsMoreRows) throw this.createTruncatedError();
    if (this.#words.length > 0) this.#closeBlock(this.values.slice(0, this.offset));
    const warnings = [];
    if (this.#duplicates.count > 0) {
      warnings.push(
        `skipped ${this.#duplicates.formatSummary("duplicate word")}; the first row of each is kept.`,
      );
    }
    const { damagedWords, encoding } = this.decoder;
    if (damagedWords.count > 0) {
      warnings.push(
        `found ${damagedWords.formatSummary("damaged word")}; U+FFFD replaces the bytes that are not valid ${encoding.toUpperCase()}.`,
      );
    }
    return warnings;
  }

  #closeBlock(values: Float32Array): void {
    this.#blocks.push({ words: this.#words, values });
    this.#words = [];
    this.#values = this.#valueBytes = undefined;
  }
}

function createTooManyWordsError(message: string): XinciError {
  return new XinciError("TABLE_TOO_LARGE", message, { details: { limit: MAX_WORDS } });
}

export function createNonFiniteError(word: string, value: string): XinciError {
  return createInvalidTableError(
    `${quoteText(word)} has the value ${quoteText(value)}, which is not a finite float32 number. Correct or remove the row.`,
  );
}

export function createRowLengthError(
  word: string,
  valueCount: number,
  dimension: number,
  remedy = "Correct or remove the row.",
): XinciError {
  return createInvalidTableError(
    `${quoteText(word)} has ${formatCount(valueCount, "value")}, but the table's dimension is ${dimension}. ${remedy}`,
  );
}
