import type { GlossaryEntry } from "@xinci/text";
import { renameRow, type WordVector } from "./word-vectors.ts";

/** The words of `entries` and their aliases, each once, in glossary order. */
export function listGlossaryWords(entries: readonly GlossaryEntry[]): string[] {
  return [...new Set(entries.flatMap(({ word, aliases = [] }) => [word, ...aliases]))];
}

/**
 * Maps each alias to the entry word whose vector it receives. An alias that is itself an entry's word is omitted.
 * An alias of several words resolves to the first in code unit order that has a vector, so entry order has no effect.
 */
export function resolveAliases(
  entries: readonly GlossaryEntry[],
  hasVector: (word: string) => boolean,
): Map<string, string> {
  const entryWords = new Set(entries.map(({ word }) => word));
  const targets = new Map<string, string>();
  for (const { word, aliases = [] } of entries) {
    for (const alias of aliases) {
      if (entryWords.has(alias) || !hasVector(word)) continue;
      if (word < targets.getOrInsert(alias, word)) targets.set(alias, word);
    }
  }
  return targets;
}

/** Sets `aliases` on each of `vectors` whose entry has aliases that resolve to it. */
export function attachAliases(vectors: readonly WordVector[], entries: readonly GlossaryEntry[]): void {
  if (!entries.some(({ aliases }) => aliases?.length)) return;
  const vectorsByWord = new Map(vectors.map((row) => [row.word, row]));
  const targets = resolveAliases(entries, (word) => vectorsByWord.has(word));
  for (const { word, aliases = [] } of entries) {
    const resolvedAliases = aliases.filter((alias) => targets.get(alias) === word);
    if (resolvedAliases.length > 0) vectorsByWord.get(word)!.aliases = resolvedAliases;
  }
}

/** Each of `vectors`, followed by a row for each of its aliases. */
export function expandAliases(vectors: readonly WordVector[]): WordVector[] {
  return vectors.flatMap((row) => [row, ...(row.aliases ?? []).map((alias) => renameRow(row, alias))]);
}
