import { createGlossaryError } from "../diagnostics.ts";
import type { ParseContext } from "../record.ts";
import { findListMarker, removeListMarker } from "../records/list-markers.ts";
import { COLON } from "../records/split-line.ts";
import { isContentLine, isHeader, MAX_HEADER_DEPTH } from "../records/table.ts";

interface Separator {
  /** Undefined for the separators of typed lines, which are not a table. */
  delimiter?: string;
  name: string;
  pattern: RegExp;
  extensions: string[];
}

const SEPARATORS: Separator[] = [
  { delimiter: "\t", name: "a tab", pattern: /\t/, extensions: [".tsv", ".csv"] },
  { delimiter: ",", name: "a comma", pattern: /,/, extensions: [".csv"] },
  { delimiter: ";", name: "a semicolon", pattern: /;/, extensions: [".csv"] },
  { delimiter: "|", name: "a vertical bar", pattern: /\|/, extensions: [] },
  {
    name: "a colon",
    pattern: new RegExp(`${COLON.source}|^【[^】]*】(?![\\t,;|])|(?:——| [—–-] )(?=[^\\t]*$)`),
    extensions: [],
  },
];

const SAMPLE_LENGTH = 100_000;
/** Quoted cells, bracketed text, HTML entities, and the commas of chemical names such as 1,3-丁二烯. */
const NON_SEPARATORS =
  /(?<![^\t,;\n])"[^"]*(?:""[^"]*)*"(?![^\t,;\n])|[(（][^()（）\t\n]*[)）]|&\w+;|\b(?:(?:\d{1,2}|[NOS])['′]?,){1,9}(?:\d{1,2}|[NOS])['′]?-/g;

/**
 * Returns the delimiter of a table, or undefined for typed lines. Without a header, it is the separator that
 * comes first on most lines, because a definition may contain any punctuation and a word seldom does.
 */
export function chooseDelimiter(text: string, extension: string, context: ParseContext): string | undefined {
  const sample = text.trimStart().slice(0, SAMPLE_LENGTH);
  for (const line of sample
    .split("\n")
    .filter((line) => /\p{L}/u.test(line))
    .slice(0, MAX_HEADER_DEPTH)) {
    const separator = findFirstSeparator(line.trim(), SEPARATORS);
    if (separator && isHeader(line.replaceAll('"', "").split(separator.pattern), context))
      return separator.delimiter;
  }

  const hasSeparator = (line: string): boolean => SEPARATORS.some(({ pattern }) => pattern.test(line));
  const rawLines = sample.split("\n").map((line) => line.trim());
  // A word processor writes a tab after each number of a list.
  const marker = findListMarker(rawLines.filter(hasSeparator));
  const maskLines = (lines: string[]): string[] =>
    lines.join("\n").replace(NON_SEPARATORS, "_").split("\n").filter(isContentLine).filter(hasSeparator);
  const unmarkedLines = maskLines(rawLines.map((line) => removeListMarker(line, marker)));
  const lines = unmarkedLines.length > 0 ? unmarkedLines : maskLines(rawLines);

  const declared = SEPARATORS.filter(({ extensions }) => extensions.includes(extension));
  const declaredCount = lines.filter((line) => findFirstSeparator(line, declared)).length;
  const candidates = declaredCount > 0 && declaredCount >= lines.length / 2 ? declared : SEPARATORS;
  const [best, second] = [...Map.groupBy(lines, (line) => findFirstSeparator(line, candidates))]
    .flatMap(([separator, { length }]) => (separator ? [{ ...separator, count: length }] : []))
    .sort((a, b) => b.count - a.count);
  if (best && best.count === second?.count) {
    throw createGlossaryError(
      "GLOSSARY_LAYOUT",
      { file: context.file },
      `equally many words are followed by ${best.name} and by ${second.name}. Use the same separator on every line.`,
      { text: lines[0] },
    );
  }
  // A few delimiters among many lines are punctuation, unless they are tabs or the extension declares them.
  const isSparse =
    candidates === SEPARATORS &&
    best?.delimiter !== "\t" &&
    best?.count < rawLines.filter(isContentLine).length / 2;
  return isSparse ? undefined : best?.delimiter;
}

function findFirstSeparator(line: string, candidates: Separator[]): Separator | undefined {
  return candidates
    .filter(({ pattern }) => pattern.test(line))
    .sort((a, b) => line.search(a.pattern) - line.search(b.pattern))[0];
}
