import type { XinciError } from "@xinci/io";
import { createGlossaryError } from "./diagnostics.ts";

/** Applies after decompression, and to the sum of a directory's files. */
export const MAX_GLOSSARY_BYTES = 128 * 2 ** 20;
/** Applies to Markdown, HTML and YAML, whose parsers allocate many times the size of the text. */
export const MAX_MARKUP_BYTES = 32 * 2 ** 20;
/** The row count of a spreadsheet. */
export const MAX_GLOSSARY_LINES = 2 ** 20;
/** Applies to the non-empty cells of a CSV or TSV file. A spreadsheet may end each row with thousands of empty ones. */
export const MAX_GLOSSARY_CELLS = 2 ** 23;
export const MAX_GLOSSARY_FILES = 100_000;
/** Later columns of a worksheet or HTML table are not read. */
export const MAX_COLUMNS = 256;
/** In UTF-16 code units. Applies to aliases too. */
export const MAX_WORD_LENGTH = 200;
/** In UTF-16 code units. Applies to each definition and each example. */
export const MAX_DEFINITION_LENGTH = 20_000;
/** Applies separately to a word's definitions, examples and aliases. */
export const MAX_TEXTS_PER_WORD = 1000;

export function createLimitError(
  file: string,
  limit: number,
  unit: "bytes" | "lines" | "cells" | "files",
): XinciError {
  const amount = unit === "bytes" ? `${limit / 2 ** 20} MB` : `${limit} ${unit}`;
  return createGlossaryError(
    "GLOSSARY_TOO_LARGE",
    { file },
    `it has more than ${amount}, the limit for a glossary in this format. Check that it is the right file, or split it.`,
    { limit, unit },
  );
}

/** Stops counting at `limit`. `pattern` must have the global flag. */
export function exceedsMatchCount(text: string, pattern: RegExp, limit: number): boolean {
  if (text.length <= limit) return false;
  let count = 0;
  while (pattern.test(text)) if (++count > limit) return true;
  return false;
}
