import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { isSystemError, XinciError } from "../errors.ts";
import { ByteWindow } from "./byte-window.ts";
import { CHUNK_BYTES } from "./read-chunks.ts";

export interface ExtractedFile {
  input: ByteWindow;
  /** The file's name in a tar archive. Undefined if the input is not an archive. */
  member?: string;
}

/** Bounds the nested compression layers, and the nested archives, of a file that contains itself. */
export const MAX_NESTING_DEPTH = 4;
const COMPRESSION_MAGIC_BYTES = 10;
const TAR_HEADER_BYTES = 512;
const TAR_MAGIC_OFFSET = 257;

/** Removes any gzip and bzip2 layers, which are recognised by content. Other input is returned as it is. */
export async function decompressStream(input: ByteWindow): Promise<ByteWindow> {
  for (let depth = 0; ; depth++) {
    checkNestingDepth(depth);
    const magic = (await input.peek(COMPRESSION_MAGIC_BYTES)).toString("latin1");
    if (magic.startsWith("\x1f\x8b")) {
      // The pipeline's error reaches the reader of its last stream.
      const chunks = pipeline(input.readRemaining(), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
      input = new ByteWindow(wrapDecodingErrors("gzip", chunks));
    } else if (/^BZh[1-9]1AY&SY/.test(magic)) {
      const { decompressBzip2 } = await import("./bunzip2.ts");
      input = new ByteWindow(wrapDecodingErrors("bzip2", decompressBzip2(input)));
    } else {
      return input;
    }
  }
}

/** Yields the regular files inside any gzip, bzip2 and tar layers. Each is valid until the next is requested. */
export async function* extractFiles(file: ExtractedFile, depth = 0): AsyncGenerator<ExtractedFile> {
  checkNestingDepth(depth);
  const input = await decompressStream(file.input);
  const header = (await input.peek(TAR_HEADER_BYTES)).toString("latin1");
  if (["ustar\0", "ustar  \0"].some((magic) => header.startsWith(magic, TAR_MAGIC_OFFSET))) {
    for await (const entry of wrapDecodingErrors("tar", readTarEntries(input)))
      yield* extractFiles(entry, depth + 1);
  } else {
    yield { input, member: file.member };
  }
}

async function* readTarEntries(input: ByteWindow): AsyncGenerator<ExtractedFile> {
  const { extract } = await import("tar-stream");
  const archive = extract();
  Readable.from(input.readRemaining(), { objectMode: false })
    .on("error", (error) => archive.destroy(error))
    .pipe(archive);
  for await (const entry of archive) {
    const content = new ByteWindow(wrapDecodingErrors("tar", entry as AsyncIterable<Uint8Array>));
    if (entry.header.type === "file") yield { input: content, member: entry.header.name };
    while (await content.fill(1)) content.skip(content.bytes.length);
  }
}

function checkNestingDepth(depth: number): void {
  if (depth <= MAX_NESTING_DEPTH) return;
  throw new XinciError(
    "ARCHIVE_TOO_DEEP",
    `it has more than ${MAX_NESTING_DEPTH} nested compression or archive layers. Extract it first.`,
    { details: { limit: MAX_NESTING_DEPTH } },
  );
}

async function* wrapDecodingErrors<Item>(format: string, items: AsyncIterable<Item>): AsyncGenerator<Item> {
  try {
    yield* items;
  } catch (cause) {
    if (cause instanceof XinciError || isSystemError(cause)) throw cause;
    throw new XinciError(
      "ARCHIVE_DAMAGED",
      `its ${format} data is damaged or truncated. Download or copy it again.`,
      {
        details: { format },
        cause,
      },
    );
  }
}
