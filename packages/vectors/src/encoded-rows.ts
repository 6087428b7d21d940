import type { TableSource } from "./row-block.ts";

/** A source's leading rows, already validated and encoded as word2vec binary. */
export interface EncodedRows {
  /** `rowCount` is cumulative. `bytes` is valid until the next chunk is requested. */
  readChunks(): AsyncGenerator<{ bytes: Uint8Array; rowCount: number }>;
  /** The rows that follow, if any. */
  remainingRows?: TableSource;
}

/** Keyed by identity, so that a source that is derived by spreading another does not inherit its rows. */
export const encodedRowsBySource = new WeakMap<TableSource, EncodedRows>();
