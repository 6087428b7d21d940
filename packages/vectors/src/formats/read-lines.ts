import type { ByteWindow } from "@xinci/io";
import { addErrorContext, createInvalidTableError } from "../errors.ts";
import { MAX_LINE_BYTES } from "../limits.ts";

export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;
export const SPACE = 0x20;
const TAB = 0x09;

export interface Line {
  /** `bytes[end]` is always a line break, so a parser needs no bounds check. */
  bytes: Buffer;
  start: number;
  end: number;
  lineNumber: number;
  /** False for a last line without a line break, which may be truncated. */
  isTerminated: boolean;
}

/**
 * Calls `onLine` for each line that is not blank, until it returns false.
 * Yields after each chunk, so that the caller can emit what it has parsed.
 */
export async function* readLines(input: ByteWindow, onLine: (line: Line) => boolean): AsyncGenerator<void> {
  const sample = await input.peek(MAX_LINE_BYTES);
  const lineBreak =
    sample.includes(LINE_FEED) || !sample.includes(CARRIAGE_RETURN) ? LINE_FEED : CARRIAGE_RETURN;
  let lineNumber = 0;

  function processLine(bytes: Buffer, start: number, end: number, isTerminated: boolean): boolean {
    lineNumber++;
    try {
      if (end - start > MAX_LINE_BYTES) {
        throw createInvalidTableError(
          `it is longer than the limit of ${MAX_LINE_BYTES} bytes. A table has one word on each line.`,
        );
      }
      while (end > start && bytes[end - 1] === CARRIAGE_RETURN) end--;
      return skipBlanks(bytes, start) >= end || onLine({ bytes, start, end, lineNumber, isTerminated });
    } catch (error) {
      throw addErrorContext(`line ${lineNumber}`, error, { line: lineNumber });
    }
  }

  do {
    const { bytes } = input;
    let start = 0;
    for (let end; (end = bytes.indexOf(lineBreak, start)) >= 0; start = end + 1) {
      if (!processLine(bytes, start, end, true)) return;
    }
    input.skip(start);
    yield;
  } while (input.bytes.length <= MAX_LINE_BYTES && (await input.fill(input.bytes.length + 1)));
  processLine(Buffer.concat([input.bytes, Buffer.of(lineBreak)]), 0, input.bytes.length, false);
}

export function skipBlanks(bytes: Uint8Array, position: number): number {
  while (bytes[position] === SPACE || bytes[position] === TAB) position++;
  return position;
}
