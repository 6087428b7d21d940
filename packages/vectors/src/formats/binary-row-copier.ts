import { open } from "node:fs/promises";
import { ByteWindow, readRawChunks, viewBytes, wrapReadError } from "@xinci/io";
import { createChangedFileError } from "../errors.ts";
import type { EncodedRows } from "../encoded-rows.ts";
import { isLineBreak } from "./binary-word-end.ts";
import { replaceSpacesWithUnderscores } from "./rename-spaced-words.ts";
import { LINE_FEED, SPACE } from "./read-lines.ts";
import type { RowFilter } from "./row-collector.ts";

const HEADER_LINE = /^\d+ \d+\r?\n/;
const MAX_HEADER_BYTES = 32;

/**
 * Observes the validating pass over a UTF-8 word2vec binary file without duplicate words, so that a later
 * write can copy its rows without decoding them.
 */
export class BinaryRowCopier {
  readonly #path: string;
  readonly #omittedRows = new Set<number>();
  #isCopyable = true;

  constructor(path: string) {
    this.#path = path;
  }

  /** Records whether any word would be renamed on output. */
  observeWords(words: readonly string[]): void {
    this.#isCopyable &&= words.every((word) => replaceSpacesWithUnderscores(word) === word);
  }

  /** Wraps a filter to record which rows it omits, and whether it modifies any. */
  observeFilter(filterRow: RowFilter): RowFilter {
    let row = -1;
    let original: Float32Array | undefined;
    return (word, vector) => {
      row++;
      if (!this.#isCopyable) return filterRow(word, vector);
      (original ??= new Float32Array(vector.length)).set(vector);
      if (filterRow(word, vector)) {
        this.#isCopyable = Buffer.compare(viewBytes(original), viewBytes(vector)) === 0;
        return true;
      }
      this.#omittedRows.add(row);
      this.observeWords([word]);
      return false;
    };
  }

  /** Undefined if the rows must be decoded, as they must if the file is compressed. `checkUnchanged` precedes each copy. */
  async getEncodedRows(
    { size, dimension }: { size: number; dimension: number },
    checkUnchanged: () => Promise<void>,
  ): Promise<EncodedRows | undefined> {
    if (!this.#isCopyable) return undefined;
    await using file = await open(this.#path);
    const { buffer } = await file.read(Buffer.alloc(MAX_HEADER_BYTES));
    const headerBytes = HEADER_LINE.exec(buffer.toString("latin1"))?.[0].length;
    if (headerBytes === undefined) return undefined;
    const copyRows = this.#copyRows.bind(this);
    return {
      async *readChunks() {
        await checkUnchanged();
        yield* copyRows(headerBytes, size, dimension * Float32Array.BYTES_PER_ELEMENT);
      },
    };
  }

  async *#copyRows(
    headerBytes: number,
    size: number,
    valueBytes: number,
  ): ReturnType<EncodedRows["readChunks"]> {
    try {
      await using file = await open(this.#path);
      const input = new ByteWindow(readRawChunks(file));
      let output = Buffer.alloc(0);
      let [fileRow, rowCount] = [0, 0];
      await input.fill(headerBytes);
      input.skip(headerBytes);
      while (rowCount < size) {
        const { bytes } = input;
        const { buffer, byteOffset } = bytes;
        // Each row may gain a line feed.
        if (output.length < 2 * bytes.length) output = Buffer.allocUnsafeSlow(4 * bytes.length);
        let [start, outputLength] = [0, 0];
        for (; rowCount < size; fileRow++) {
          while (start < bytes.length && isLineBreak(bytes[start])) start++;
          let wordEnd = start;
          while (wordEnd < bytes.length && bytes[wordEnd] !== SPACE) wordEnd++;
          const end = wordEnd + 1 + valueBytes;
          if (end > bytes.length) break;
          if (!this.#omittedRows.has(fileRow)) {
            output.set(new Uint8Array(buffer, byteOffset + start, end - start), outputLength);
            outputLength += end - start;
            output[outputLength++] = LINE_FEED;
            rowCount++;
          }
          start = end;
        }
        input.skip(start);
        yield { bytes: output.subarray(0, outputLength), rowCount };
        if (rowCount < size && !(await input.fill(input.bytes.length + 1)))
          throw createChangedFileError(this.#path);
      }
    } catch (error) {
      throw wrapReadError(this.#path, error);
    }
  }
}
