import type { Location } from "../diagnostics.ts";
import { validateEntry, type GlossaryEntry } from "../entry.ts";
import { trimPadding } from "../text-patterns.ts";

/** Validates and trims entries made in code, and merges those that have the same word. */
export function cleanEntries(entries: readonly GlossaryEntry[]): GlossaryEntry[] {
  const entriesByWord = new Map<string, GlossaryEntry>();
  entries.forEach((entry, index) => {
    validateEntry(entry, { entry: index + 1 });
    mergeEntry(entriesByWord, entry, { entry: index + 1 });
  });
  return [...entriesByWord.values()];
}

/** Adds the texts of `entry` to the entry for its word, in order and without duplicates. */
export function mergeEntry(
  entriesByWord: Map<string, GlossaryEntry>,
  entry: GlossaryEntry,
  location: Location,
): void {
  const word = trimPadding(entry.word);
  let merged = entriesByWord.get(word);
  if (!merged) entriesByWord.set(word, (merged = { word, definitions: [] }));
  merged.definitions = mergeTexts(merged.definitions, entry.definitions);
  const examples = mergeTexts(merged.examples, entry.examples);
  if (examples.length > 0) merged.examples = examples;
  const aliases = mergeTexts(merged.aliases, entry.aliases).filter((alias) => alias !== word);
  if (aliases.length > 0) merged.aliases = aliases;
  validateEntry(merged, location);
}

function mergeTexts(existing: string[] = [], added: string[] = []): string[] {
  if (added.length === 0) return existing;
  const trimmed = added.map(trimPadding);
  // `map` and spreading a set allocate no spare capacity, which would triple the memory of a large glossary.
  if (existing.length === 0 && trimmed.length === 1 && trimmed[0] !== "") return trimmed;
  const texts = new Set(existing.concat(trimmed));
  texts.delete("");
  return [...texts];
}
