/** The unread bytes of a stream, in one reused buffer. */
export class ByteWindow {
  /** Valid until the next `fill`. */
  bytes: Buffer = Buffer.alloc(0);
  #buffer: Buffer = this.bytes;
  #ended = false;
  #failure: { error: unknown } | undefined;
  readonly #chunks: AsyncIterator<Uint8Array>;

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** Reads until `length` bytes are in the window. False if the stream ends first. */
  async fill(length: number): Promise<boolean> {
    await this.peek(length);
    if (this.bytes.length >= length) return true;
    if (this.#failure) throw this.#failure.error;
    return false;
  }

  /** Up to `length` bytes. A read error is deferred until `fill`, so the valid prefix of a damaged file can be read. */
  async peek(length: number): Promise<Buffer> {
    try {
      while (this.bytes.length < length && !this.#ended) {
        const chunk = await this.#chunks.next();
        if (chunk.done) this.#ended = true;
        else this.#append(chunk.value);
      }
    } catch (error) {
      this.#ended = true;
      this.#failure = { error };
    }
    return this.bytes.subarray(0, length);
  }

  skip(length: number): void {
    this.bytes = this.bytes.subarray(length);
  }

  /** The remaining bytes, as copies that the receiver may keep. */
  async *readRemaining(): AsyncGenerator<Buffer> {
    while (await this.fill(1)) {
      const copy = Buffer.from(this.bytes);
      this.skip(copy.length);
      yield copy;
    }
  }

  #append(chunk: Uint8Array): void {
    const length = this.bytes.length + chunk.length;
    if (length > this.#buffer.length) this.#buffer = Buffer.allocUnsafeSlow(2 * length);
    this.bytes.copy(this.#buffer);
    this.#buffer.set(chunk, this.bytes.length);
    this.bytes = this.#buffer.subarray(0, length);
  }
}
