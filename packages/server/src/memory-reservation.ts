import { ApiError } from "./api-error.ts";

/** The number of unreserved bytes, in memory that all threads share. */
export type FreeByteCounter = BigInt64Array<SharedArrayBuffer>;

export function createFreeByteCounter(capacity: number): FreeByteCounter {
  return new BigInt64Array(new SharedArrayBuffer(BigInt64Array.BYTES_PER_ELEMENT)).fill(BigInt(capacity));
}

/** The bytes that one request has reserved from the server's total. */
export class MemoryReservation {
  readonly #freeBytes: FreeByteCounter;
  #byteCount: number;
  #isClosed = false;

  /** `byteCount` is the result of another thread's `detach`. */
  constructor(freeBytes: FreeByteCounter, byteCount = 0) {
    this.#freeBytes = freeBytes;
    this.#byteCount = byteCount;
  }

  /** Throws `busy` if fewer than `byteCount` bytes are free. Does nothing after `detach` or `release`. */
  reserve(byteCount: number): void {
    if (this.#isClosed) return;
    const requested = BigInt(byteCount);
    if (Atomics.sub(this.#freeBytes, 0, requested) < requested) {
      Atomics.add(this.#freeBytes, 0, requested);
      throw new ApiError("busy");
    }
    this.#byteCount += byteCount;
  }

  /** Closes the reservation without freeing its bytes, and returns their count. */
  detach(): number {
    const byteCount = this.#isClosed ? 0 : this.#byteCount;
    this.#isClosed = true;
    return byteCount;
  }

  release(): void {
    Atomics.add(this.#freeBytes, 0, BigInt(this.detach()));
  }
}
