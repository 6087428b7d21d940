import { loadModule } from "../load-module.ts";
import type { GlossaryEntry } from "./entry.ts";

export interface FormatGlossaryOptions {
  format: "csv" | "tsv" | "jsonl";
}

const HEADER = ["词语", "释义", "别名", "例句"];

/**
 * Serializes entries for `readGlossary`. In CSV and TSV, a word has one row for each of its texts, and a cell
 * that a spreadsheet would evaluate is escaped. CSV starts with the byte order mark that Excel requires.
 */
export function formatGlossary(entries: readonly GlossaryEntry[], { format }: FormatGlossaryOptions): string {
  if (format === "jsonl") {
    return entries
      .map(
        ({ word, definitions, examples, aliases }) =>
          `${JSON.stringify({ word, definitions, examples, aliases })}\n`,
      )
      .join("");
  }
  const rows = entries.flatMap(({ word, definitions, aliases = [], examples = [] }) => {
    const columns = [definitions, aliases, examples];
    const length = Math.max(1, ...columns.map((texts) => texts.length));
    return Array.from({ length }, (_, index) => [
      word,
      ...columns.map((texts) => texts[index]?.replaceAll("\t", " ") ?? ""),
    ]);
  });
  const Papa = loadModule("papaparse") as typeof import("papaparse");
  const text = Papa.unparse([HEADER, ...rows], {
    delimiter: format === "csv" ? "," : "\t",
    newline: "\n",
    escapeFormulae: /^[=+\-@]/,
  });
  return `${format === "csv" ? "\ufeff" : ""}${text}\n`;
}
