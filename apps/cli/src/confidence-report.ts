import type { Embedder, Embedding, Neighbour } from "@xinci/embedder";
import { InvalidArgumentError, Option } from "commander";
import { importEmbedder } from "./embedder-options.ts";
import { createProgressCallback } from "./progress.ts";

export const DEFAULT_NEIGHBOUR_COUNT = 5;

/** Without a byte order mark, Excel decodes UTF-8 with the system's code page. */
const BYTE_ORDER_MARK = "\ufeff";
/** Text that a spreadsheet would evaluate as a formula, or convert to a number or a date. */
const COERCED_CELL = /^\s*[-=+@－＝＋＠]|^[\d\s.,:/%e-]+$/i;

export function createReportOption(): Option {
  return new Option(
    "--report <file>",
    "write each new word's confidence and nearest words, by ascending confidence: .tsv or .csv",
  ).argParser((path) => {
    if (/\.(tsv|csv|txt)$/i.test(path)) return path;
    throw new InvalidArgumentError("The file name must end in .tsv, .txt or .csv.");
  });
}

export function formatNeighbours(neighbours: readonly Neighbour[]): string {
  return neighbours.map(({ word, similarity }) => `${word} ${similarity.toFixed(2)}`).join("  ");
}

export function formatCell(text: string): string {
  const escaped = COERCED_CELL.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(escaped) ? `"${escaped.replaceAll('"', '""')}"` : escaped;
}

/** Lists the skipped words, then the embedded words by ascending confidence. The extension of `path` selects the separator. */
export async function formatReport(
  path: string,
  embedder: Pick<Embedder, "nearest">,
  { vectors, skipped }: Pick<Embedding, "vectors" | "skipped">,
  k = DEFAULT_NEIGHBOUR_COUNT,
): Promise<string> {
  const { findNearestTerms } = await importEmbedder();
  const separator = /\.csv$/i.test(path) ? "," : "\t";
  const formatLine = (word: string, confidence = "", nearest = "", nearestNew = "") =>
    `${[formatCell(word), confidence, formatCell(nearest), formatCell(nearestNew)].join(separator)}\n`;
  const lines = [
    formatLine("word", "confidence", "nearest", "nearest_new"),
    ...skipped.map((word) => formatLine(word)),
  ];
  const onProgress = createProgressCallback("searching");
  const sortedVectors = vectors.toSorted((a, b) => (a.confidence ?? 0) - (b.confidence ?? 0));
  const nearestTerms = findNearestTerms(sortedVectors, vectors, { k });
  for await (const [{ word, confidence }, neighbours] of embedder.nearest(sortedVectors, { k })) {
    const { value: terms } = await nearestTerms.next();
    lines.push(
      formatLine(word, confidence?.toFixed(3), formatNeighbours(neighbours), formatNeighbours(terms)),
    );
    onProgress(lines.length - 1 - skipped.length, vectors.length);
  }
  return BYTE_ORDER_MARK + lines.join("");
}
