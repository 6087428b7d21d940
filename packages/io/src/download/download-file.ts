import { createHash } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { wrapWriteError } from "../errors.ts";
import { writeFileAtomically } from "../files/write-file.ts";
import type { ProgressCallback } from "../streams/read-chunks.ts";
import { fetchResponse, retryRequest } from "./http.ts";

/** A file's size in bytes, and its SHA-256 or its Git object ID in hexadecimal. */
export type FileDigest = { bytes: number } & ({ sha256: string } | { gitBlobId: string });

export interface DownloadOptions {
  headers?: Record<string, string>;
  /** An attempt is aborted after this long without receiving a byte. The default is 30 seconds. */
  stallMilliseconds?: number;
  onProgress?: ProgressCallback;
}

/** Streams `url` to `path`, creating its directory. The file appears only once its size and checksum are verified. */
export async function downloadFile(
  remote: { url: string } & FileDigest,
  path: string,
  options: DownloadOptions = {},
): Promise<void> {
  await mkdir(dirname(path), { recursive: true }).catch((error: unknown) => {
    throw wrapWriteError(path, error);
  });
  await retryRequest(remote.url, () => writeFileAtomically(path, fetchVerifiedChunks(remote, options)));
}

async function* fetchVerifiedChunks(
  remote: { url: string } & FileDigest,
  { headers, stallMilliseconds = 30_000, onProgress }: DownloadOptions,
): AsyncGenerator<Uint8Array> {
  const [algorithm, hash, expectedChecksum] =
    "sha256" in remote
      ? ["SHA-256", createHash("sha256"), remote.sha256]
      : ["Git object ID", createHash("sha1").update(`blob ${remote.bytes}\0`), remote.gitBlobId];
  const controller = new AbortController();
  using stallTimer = setTimeout(
    () => controller.abort(new Error(`the server sent nothing for ${stallMilliseconds} ms`)),
    stallMilliseconds,
  );
  const response = await fetchResponse(remote.url, { headers, signal: controller.signal });
  let receivedBytes = 0;
  for await (const chunk of response.body ?? []) {
    receivedBytes += chunk.length;
    if (receivedBytes > remote.bytes)
      throw new Error(`the response exceeds the expected ${remote.bytes} bytes`);
    hash.update(chunk);
    onProgress?.(receivedBytes, remote.bytes);
    yield chunk;
    stallTimer.refresh();
  }
  if (receivedBytes < remote.bytes)
    throw new Error(`the response ended after ${receivedBytes} of ${remote.bytes} bytes`);
  const checksum = hash.digest("hex");
  if (checksum !== expectedChecksum)
    throw new Error(`its ${algorithm} is ${checksum}, expected ${expectedChecksum}`);
}
