import { stat } from "node:fs/promises";
import { wrapReadError, XinciError, type ProgressCallback } from "@xinci/io";
import { readCorpus, splitSentences } from "@xinci/text";

export interface CorpusOptions {
  /** Defaults to UTF-8. */
  encoding?: string;
  /** Counts stored bytes over all the files. The total is 0 if one of them is a pipe. */
  onProgress?: ProgressCallback;
}

/** Calls `visit` for each sentence of `files`. A missing file fails before any is read. */
export async function visitSentences(
  files: readonly string[],
  { encoding, onProgress }: CorpusOptions,
  visit: (sentence: string) => void,
): Promise<void> {
  const sizes = await Promise.all(files.map(getFileSize));
  const totalBytes = sizes.reduce((sum, size) => sum + size, 0) || 0;
  let isEmpty = true;
  const batches = readCorpus(files, { encoding, onProgress: (bytes) => onProgress?.(bytes, totalBytes) });
  for await (const lines of batches) {
    isEmpty = false;
    for (const line of lines) for (const sentence of splitSentences(line)) visit(sentence);
  }
  if (isEmpty) {
    throw new XinciError(
      "CORPUS_EMPTY",
      `The corpus (${files.join(", ")}) has no text. Use text files, or JSON Lines with Chinese string values.`,
      { details: { files } },
    );
  }
}

/** NaN for a pipe. */
async function getFileSize(file: string): Promise<number> {
  try {
    const stats = await stat(file);
    return stats.isFile() ? stats.size : NaN;
  } catch (error) {
    throw wrapReadError(file, error);
  }
}
