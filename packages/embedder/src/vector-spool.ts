import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { XinciError } from "@xinci/io";
import type { Attribution } from "@xinci/lexicon";
import type { WordVector } from "./word-vectors.ts";

/** The number of vectors above which a caller should store them in a `VectorSpool`. */
export const MAX_VECTORS_IN_MEMORY = 10_000;

const descriptorRegistry = new FinalizationRegistry(closeSync);

/** Stores vectors in an unlinked temporary file, which the system reclaims however the process exits. */
export class VectorSpool {
  readonly #dimension: number;
  readonly #descriptor: number;
  #rowCount = 0;

  constructor(dimension: number) {
    const path = join(tmpdir(), `xinci-${randomUUID()}.tmp`);
    this.#dimension = dimension;
    this.#descriptor = wrapWriteError(() => openSync(path, "wx+", 0o600));
    unlinkSync(path);
    descriptorRegistry.register(this, this.#descriptor);
  }

  /** Appends the row's vector to the file, and returns an equivalent row that reads it on each access. */
  appendRow({ vector, ...metadata }: WordVector): WordVector {
    wrapWriteError(() => writeFileSync(this.#descriptor, vector));
    return new SpooledVector(metadata, this, this.#rowCount++);
  }

  readVector(rowIndex: number): Float32Array {
    const vector = new Float32Array(this.#dimension);
    readSync(this.#descriptor, vector, 0, vector.byteLength, rowIndex * vector.byteLength);
    return vector;
  }
}

class SpooledVector implements WordVector {
  readonly word: string;
  readonly confidence?: number;
  readonly evidence?: Attribution[];
  readonly #spool: VectorSpool;
  readonly #rowIndex: number;

  constructor(
    { word, confidence, evidence }: Omit<WordVector, "vector">,
    spool: VectorSpool,
    rowIndex: number,
  ) {
    [this.word, this.confidence, this.evidence] = [word, confidence, evidence];
    [this.#spool, this.#rowIndex] = [spool, rowIndex];
  }

  get vector(): Float32Array {
    return this.#spool.readVector(this.#rowIndex);
  }
}

function wrapWriteError<Result>(write: () => Result): Result {
  try {
    return write();
  } catch (cause) {
    const directory = tmpdir();
    throw new XinciError(
      "SPOOL_WRITE_FAILED",
      `Cannot write the new vectors to ${directory}: ${(cause as Error).message}. Free disk space there, or set TMPDIR to another directory.`,
      { details: { directory }, cause },
    );
  }
}
