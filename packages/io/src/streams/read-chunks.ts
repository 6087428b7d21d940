import type { FileHandle } from "node:fs/promises";
import { suppressUnhandledRejection } from "./suppress-unhandled-rejection.ts";

export const CHUNK_BYTES = 2 ** 20;

/** Receives the bytes processed so far and their total, which is 0 if unknown, as for a pipe. */
export type ProgressCallback = (processedBytes: number, totalBytes: number) => void;

/** Reads one chunk ahead into two alternating buffers, so a chunk is valid only until the next is requested. */
export async function* readRawChunks(
  file: FileHandle,
  onProgress?: ProgressCallback,
): AsyncGenerator<Uint8Array> {
  const buffers = [Buffer.allocUnsafeSlow(CHUNK_BYTES), Buffer.allocUnsafeSlow(CHUNK_BYTES)];
  const { size } = await file.stat();
  let processedBytes = 0;
  let pendingRead = file.read(buffers[0], 0, CHUNK_BYTES);
  for (let bufferIndex = 1; ; bufferIndex ^= 1) {
    const { buffer, bytesRead } = await pendingRead;
    if (bytesRead === 0) return;
    onProgress?.((processedBytes += bytesRead), size);
    // A consumer that stops early never awaits this read.
    pendingRead = suppressUnhandledRejection(file.read(buffers[bufferIndex], 0, CHUNK_BYTES));
    yield buffer.subarray(0, bytesRead);
  }
}
