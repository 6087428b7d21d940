import { cleanEntries, type GlossaryEntry } from "@xinci/text";
import { convertLibraryError } from "./convert-library-error.ts";
import { checkLimit } from "./limits.ts";

export function countCharacters(entries: readonly GlossaryEntry[]): number {
  return entries
    .flatMap(({ word, definitions, examples = [], aliases = [] }) => [
      word,
      ...definitions,
      ...examples,
      ...aliases,
    ])
    .reduce((sum, text) => sum + text.length, 0);
}

/** An alias gets a vector too, so it counts towards the size of a response. */
export function countVectors(entries: readonly GlossaryEntry[]): number {
  return entries.reduce((sum, { aliases = [] }) => sum + 1 + aliases.length, 0);
}

export function checkGlossarySize(entries: readonly GlossaryEntry[]): void {
  checkLimit("REQUEST_ENTRY_LIMIT", entries.length);
  checkLimit("REQUEST_CHARACTER_LIMIT", countCharacters(entries));
}

/** Returns the entries trimmed and merged by `clean`. Throws if one is invalid or the glossary exceeds a limit. */
export function validateEntries(entries: readonly GlossaryEntry[], clean = cleanEntries): GlossaryEntry[] {
  checkGlossarySize(entries);
  try {
    return clean(entries);
  } catch (error) {
    throw convertLibraryError(error, "invalid_request");
  }
}
