import { open } from "node:fs/promises";
import { suppressUnhandledRejection } from "./suppress-unhandled-rejection.ts";

/** A background flush starts after this many bytes, which shortens the final `fsync`. */
const SYNC_INTERVAL_BYTES = 64 * 2 ** 20;

/** Writes each chunk while the next is produced. A chunk need only stay valid until the next is requested. */
export async function writeChunks(path: string, chunks: AsyncIterable<Uint8Array>): Promise<void> {
  await using file = await open(path, "w");
  let buffer = Buffer.alloc(0);
  let [pendingWrite, pendingSync] = [Promise.resolve(), Promise.resolve()];
  let unsyncedBytes = 0;
  try {
    for await (const chunk of chunks) {
      await pendingWrite;
      if (unsyncedBytes >= SYNC_INTERVAL_BYTES) {
        await pendingSync;
        [pendingSync, unsyncedBytes] = [suppressUnhandledRejection(file.datasync()), 0];
      }
      if (chunk.length > buffer.length) buffer = Buffer.allocUnsafeSlow(2 * chunk.length);
      buffer.set(chunk);
      pendingWrite = suppressUnhandledRejection(file.writeFile(buffer.subarray(0, chunk.length)));
      unsyncedBytes += chunk.length;
    }
    await Promise.all([pendingWrite, pendingSync]);
  } finally {
    await Promise.allSettled([pendingWrite, pendingSync]);
  }
}
