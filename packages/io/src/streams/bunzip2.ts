import { createRequire } from "node:module";
import type { ByteWindow } from "./byte-window.ts";

/** Reads `bitCount` bits, or with null skips to the next byte boundary. */
type ReadBits = (bitCount: number | null) => number;

/** The library's block decoder. Its stream interface decompresses each input chunk in full, without a size limit. */
const bzip2 = createRequire(import.meta.url)("unbzip2-stream/lib/bzip2.js") as {
  header(readBits: ReadBits): number;
  /** Returns the running checksum, or null at the end of a stream. */
  decompress(
    readBits: ReadBits,
    writeByte: (byte: number) => void,
    workBuffer: Int32Array,
    workBufferLength: number,
    checksum: number,
  ): number | null;
};

const BYTES_PER_LEVEL = 100_000;
/** Exceeds the compressed size of the largest block, 900,000 random bytes. */
const MAX_COMPRESSED_BLOCK_BYTES = 2 ** 20;

/** Yields one block at a time, each valid until the next is requested. Accepts concatenated streams, as pbzip2 writes. */
export async function* decompressBzip2(input: ByteWindow): AsyncGenerator<Uint8Array> {
  const decoder = new BlockDecoder();
  while (await input.fill(1)) {
    await input.peek(MAX_COMPRESSED_BLOCK_BYTES);
    input.skip(decoder.decodeBlock(input.bytes));
    yield decoder.output.subarray(0, decoder.outputLength);
  }
  if (decoder.checksum !== null) throw new Error("the end-of-stream block is missing");
}

class BlockDecoder {
  output = new Uint8Array(MAX_COMPRESSED_BLOCK_BYTES);
  outputLength = 0;
  checksum: number | null = null;
  #workBuffer = new Int32Array(0);
  #input: Uint8Array = new Uint8Array(0);
  #position = 0;
  #bitBuffer = 0;
  #bufferedBitCount = 0;

  /** Decodes the next block into `output`, and returns the number of input bytes consumed. */
  decodeBlock(input: Uint8Array): number {
    [this.#input, this.#position, this.outputLength] = [input, 0, 0];
    if (this.checksum === null) {
      const length = BYTES_PER_LEVEL * bzip2.header(this.#readBits);
      if (length !== this.#workBuffer.length) this.#workBuffer = new Int32Array(length);
    }
    this.checksum = bzip2.decompress(
      this.#readBits,
      this.#writeByte,
      this.#workBuffer,
      this.#workBuffer.length,
      this.checksum ?? 0,
    );
    return this.#position;
  }

  readonly #readBits: ReadBits = (bitCount) => {
    if (bitCount === null) return (this.#bufferedBitCount = 0);
    if (bitCount > 24) return (this.#readBits(16) << 16) | this.#readBits(bitCount - 16);
    for (; this.#bufferedBitCount < bitCount; this.#bufferedBitCount += 8) {
      if (this.#position === this.#input.length) throw new Error("a block is truncated");
      this.#bitBuffer = (this.#bitBuffer << 8) | this.#input[this.#position++];
    }
    return (this.#bitBuffer >>> (this.#bufferedBitCount -= bitCount)) & ((1 << bitCount) - 1);
  };

  readonly #writeByte = (byte: number): void => {
    if (this.outputLength === this.output.length) {
      const output = new Uint8Array(2 * this.outputLength);
      output.set(this.output);
      this.output = output;
    }
    this.output[this.outputLength++] = byte;
  };
}
