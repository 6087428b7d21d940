import { open } from "node:fs/promises";
import { wrapReadError, XinciError } from "../errors.ts";
import { ByteWindow } from "./byte-window.ts";
import { decompressStream } from "./decompress.ts";
import { readRawChunks, type ProgressCallback } from "./read-chunks.ts";

export interface ReadFileOptions {
  /** Larger content, measured after decompression, fails with `FILE_TOO_LARGE`. */
  maxBytes?: number;
  /** Counts stored bytes, before decompression. */
  onProgress?: ProgressCallback;
}

/** Streams a file or pipe, decompressing gzip and bzip2. The caller may keep the chunks. Errors name the file. */
export async function* readFileChunks(
  path: string,
  { maxBytes = Infinity, onProgress }: ReadFileOptions = {},
): AsyncGenerator<Buffer> {
  try {
    await using file = await open(path);
    const input = await decompressStream(new ByteWindow(readRawChunks(file, onProgress)));
    let byteCount = 0;
    for await (const chunk of input.readRemaining()) {
      if ((byteCount += chunk.length) > maxBytes) {
        throw new XinciError(
          "FILE_TOO_LARGE",
          `it exceeds the limit of ${maxBytes} bytes. Split it into smaller files.`,
          {
            details: { limit: maxBytes },
          },
        );
      }
      yield chunk;
    }
  } catch (error) {
    throw wrapReadError(path, error);
  }
}

/** The chunks of `readFileChunks`, concatenated. */
export async function readFileBytes(path: string, options?: ReadFileOptions): Promise<Buffer> {
  return Buffer.concat(await Array.fromAsync(readFileChunks(path, options)));
}
