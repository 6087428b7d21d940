import { statSync } from "node:fs";
import { XinciError } from "@xinci/io";
import { readCorpus, segment, splitSentences } from "@xinci/text";

export type CorpusSource =
  | {
      /** Text files, which may be gzipped: one sentence or paragraph per line. */
      files: readonly string[];
      encoding?: string;
      /** Whether spaces already separate the words. Default: detected from each file's first lines. */
      segmented?: boolean;
    }
  | {
      /** Each is a list of words, or a text to be segmented. */
      sentences: Iterable<string | readonly string[]>;
    };

export type ReadingEvent =
  { kind: "file"; path: string; segmented: boolean } | { kind: "reading"; bytes: number; totalBytes: number };

const HAN = /\p{Script=Han}/gu;
/** Segmented Chinese averages under two characters a word, and the shortest verse has four per line. */
const MAX_MEAN_WORD_LENGTH = 3.5;

export function looksSegmented(lines: readonly string[]): boolean {
  const tokens = lines.flatMap((line) => line.split(/\s+/));
  const lengths = tokens.flatMap((token) => token.match(HAN)?.length ?? []);
  const characters = lengths.reduce((sum, length) => sum + length, 0);
  return tokens.length > lines.length && characters <= MAX_MEAN_WORD_LENGTH * lengths.length;
}

function segmentWithSpaces(text: string): string {
  return segment(text).join(" ");
}

/** Batches of lines with spaces between their words. `bySentence` yields one line per sentence. */
export async function* readLines(
  source: CorpusSource,
  bySentence: boolean,
  onEvent: (event: ReadingEvent) => void,
): AsyncIterable<string[]> {
  const splitIfRequested = (texts: string[]) => (bySentence ? texts.flatMap(splitSentences) : texts);
  if ("sentences" in source) {
    for (const sentence of source.sentences) {
      yield typeof sentence === "string"
        ? splitIfRequested([sentence]).map(segmentWithSpaces)
        : [sentence.join(" ")];
    }
    return;
  }

  // Checks every path first, so that a missing file fails before the others are read.
  const sizes = source.files.map((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats)
      throw new XinciError("FILE_NOT_FOUND", `${path}: no such file. Check the path.`, {
        details: { file: path },
      });
    return stats.size;
  });
  const totalBytes = sizes.reduce((sum, size) => sum + size, 0);
  let earlierBytes = 0;
  for (const [index, path] of source.files.entries()) {
    const onProgress = (bytes: number) =>
      onEvent({ kind: "reading", bytes: earlierBytes + bytes, totalBytes });
    let segmented: boolean | undefined;
    for await (const lines of readCorpus([path], { encoding: source.encoding, onProgress })) {
      if (segmented === undefined) {
        segmented = source.segmented ?? looksSegmented(lines);
        onEvent({ kind: "file", path, segmented });
      }
      yield segmented ? splitIfRequested(lines) : splitIfRequested(lines).map(segmentWithSpaces);
    }
    earlierBytes += sizes[index];
  }
}
