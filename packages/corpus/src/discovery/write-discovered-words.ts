import { extname } from "node:path";
import { writeFileAtomically, XinciError } from "@xinci/io";
import Papa from "papaparse";
import type { DiscoveredWord } from "./candidate-set.ts";

const FORMATS = ["tsv", "csv", "jsonl"] as const;
const BYTE_ORDER_MARK = "\ufeff";

export type DiscoveryFormat = (typeof FORMATS)[number];

/** The format that the extension of `path` selects. Call it before a long run, so that a wrong name fails early. */
export function getDiscoveryFormat(path: string): DiscoveryFormat {
  const extension = extname(path).slice(1).toLowerCase();
  const format = FORMATS.find((name) => name === (extension === "txt" ? "tsv" : extension));
  if (format) return format;
  throw new XinciError(
    "DISCOVERY_FORMAT",
    `Cannot write ${path}: the name of a glossary of discovered words must end in .tsv, .txt, .csv or .jsonl.`,
    { details: { file: path } },
  );
}

/** A glossary with empty definitions, which `readGlossary` reads. No cell is a spreadsheet formula. */
export function formatDiscoveredWords(words: readonly DiscoveredWord[], format: DiscoveryFormat): string {
  if (format === "jsonl") {
    return words
      .map(({ word, count, examples }) => `${JSON.stringify({ word, definitions: [], count, examples })}\n`)
      .join("");
  }
  const exampleCount = words.reduce((max, { examples }) => Math.max(max, examples.length), 0);
  const exampleLabels = Array.from({ length: exampleCount }, (_, index) => `example${index + 1}`);
  const rows = [
    ["word", "definition", "count", ...exampleLabels],
    ...words.map(({ word, count, examples }) => [
      word,
      "",
      count,
      ...exampleLabels.map((_, index) => examples[index]),
    ]),
  ];
  const text = Papa.unparse(rows, {
    delimiter: format === "csv" ? "," : "\t",
    newline: "\n",
    escapeFormulae: true,
  });
  // Excel reads a CSV file as UTF-8 only if it has a byte order mark.
  return `${format === "csv" ? BYTE_ORDER_MARK : ""}${text}\n`;
}

/** Replaces `path` atomically. */
export async function writeDiscoveredWords(path: string, words: readonly DiscoveredWord[]): Promise<void> {
  await writeFileAtomically(path, formatDiscoveredWords(words, getDiscoveryFormat(path)));
}
