import { MAX_DIMENSION, MAX_WORD_BYTES } from "../limits.ts";
import type { TableSource } from "../row-block.ts";
import { MAX_FLOAT_BYTES } from "./format-floats.ts";

export const CHUNK_BYTES = 2 ** 20;
/** JSON may escape one byte of a word as six, as in \u0001. */
const MAX_ROW_BYTES = 6 * MAX_WORD_BYTES + MAX_FLOAT_BYTES * (MAX_DIMENSION + 1);

interface OutputBuffer {
  bytes: Buffer;
  view: DataView;
  length: number;
}

/** The header and the rows in large chunks. One buffer is reused, so a chunk is valid until the next is requested. */
export async function* encodeRows(
  source: TableSource,
  header: string,
  appendRow: (output: OutputBuffer, word: string, vector: Float32Array) => void,
): AsyncGenerator<Uint8Array> {
  const { dimension } = source;
  const bytes = Buffer.allocUnsafeSlow(CHUNK_BYTES + MAX_ROW_BYTES);
  const output = { bytes, view: new DataView(bytes.buffer), length: bytes.write(header) };
  for await (const { words, values } of source.blocks()) {
    for (let row = 0; row < words.length; row++) {
      appendRow(output, words[row], values.subarray(row * dimension, (row + 1) * dimension));
      if (output.length < CHUNK_BYTES) continue;
      yield bytes.subarray(0, output.length);
      output.length = 0;
    }
  }
  yield bytes.subarray(0, output.length);
}

export function appendText(output: OutputBuffer, text: string): void {
  output.length += output.bytes.write(text, output.length);
}
