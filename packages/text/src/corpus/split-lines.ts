/** In UTF-16 code units. */
export const MAX_CORPUS_LINE_LENGTH = 10_000;

const UP_TO_LAST_BREAK = /^.*[\s。！？；]/s;
const HIGH_SURROGATE_AT_END = /[\ud800-\udbff]$/;

/** Yields batches of trimmed, non-empty lines. The lines do not depend on the chunk boundaries. */
export async function* splitLines(
  chunks: AsyncIterable<string> | Iterable<string>,
  maxLength = MAX_CORPUS_LINE_LENGTH,
): AsyncIterable<string[]> {
  let pendingLine = "";
  for await (const chunk of chunks) {
    const parts = (pendingLine + chunk).split(/[\r\n]/).flatMap((line) => splitLongLine(line, maxLength));
    pendingLine = parts.pop()!;
    const lines = parts.map((line) => line.trim()).filter(Boolean);
    if (lines.length > 0) yield lines;
  }
  if (pendingLine.trim()) yield [pendingLine.trim()];
}

/** Splits after a space or a sentence where possible, and never inside a surrogate pair. */
function splitLongLine(line: string, maxLength: number): string[] {
  const parts = [];
  while (line.length > maxLength) {
    const prefix = line.slice(0, maxLength);
    const part = UP_TO_LAST_BREAK.exec(prefix)?.[0] ?? prefix.replace(HIGH_SURROGATE_AT_END, "");
    parts.push(part);
    line = line.slice(part.length);
  }
  parts.push(line);
  return parts;
}
