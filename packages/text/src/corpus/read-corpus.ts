import { readFileChunks, wrapReadError, XinciError } from "@xinci/io";
import { createDecoder } from "../create-decoder.ts";
import { extractJsonTexts } from "./extract-json-texts.ts";
import { splitLines } from "./split-lines.ts";

export interface ReadCorpusOptions {
  /** Defaults to UTF-8. */
  encoding?: string;
  /** Called with the number of stored bytes read so far, over all the files. */
  onProgress?: (bytes: number) => void;
}

const JSON_FILE_NAME = /\.(?:jsonl?|ndjson)(?:\.gz|\.bz2)?$/i;
const JSON_OBJECT_START = /^\s*\{\s*"/;

/**
 * Streams the trimmed, non-empty lines of text and JSON Lines files in batches, decompressing gzip and bzip2.
 * A line longer than MAX_CORPUS_LINE_LENGTH is split.
 */
export async function* readCorpus(
  paths: readonly string[],
  { encoding = "utf-8", onProgress }: ReadCorpusOptions = {},
): AsyncIterable<string[]> {
  let totalBytes = 0;
  for (const path of paths) {
    const previousBytes = totalBytes;
    const decoder = createDecoder(encoding);
    const chunks = readFileChunks(path, {
      onProgress(bytes) {
        totalBytes = previousBytes + bytes;
        onProgress?.(totalBytes);
      },
    });
    try {
      await using texts = decodeChunks(chunks, decoder);
      const { value: firstText = "" } = await texts.next();
      const allTexts = prependText(firstText, texts);
      const isJson = JSON_FILE_NAME.test(path) || JSON_OBJECT_START.test(firstText);
      yield* splitLines(isJson ? extractJsonTexts(allTexts) : allTexts);
    } catch (error) {
      throw wrapReadError(path, error);
    }
  }
}

async function* decodeChunks(
  chunks: AsyncIterable<Buffer>,
  decoder: TextDecoder,
): AsyncGenerator<string, void> {
  try {
    for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  } catch (cause) {
    if (cause instanceof XinciError) throw cause;
    const { encoding } = decoder;
    throw new XinciError("CORPUS_ENCODING", `it is not valid ${encoding} text. Specify its encoding.`, {
      details: { encoding },
      cause,
    });
  }
}

async function* prependText(first: string, rest: AsyncIterable<string>): AsyncIterable<string> {
  yield first;
  yield* rest;
}
