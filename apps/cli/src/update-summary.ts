import type { TableUpdate } from "@xinci/embedder";
import { report } from "@xinci/terminal";

const MAX_LISTED_WORDS = 10;

export function formatWordList(words: readonly string[]): string {
  const omittedCount = words.length - MAX_LISTED_WORDS;
  return words.slice(0, MAX_LISTED_WORDS).join(", ") + (omittedCount > 0 ? ` and ${omittedCount} more` : "");
}

/** Prints the counts and the first words of each kind of change to stderr and, with `json`, every word to stdout. */
export function printUpdateSummary(
  { table, changes, extension: { kept, skipped, vectors } }: TableUpdate,
  { path, crowding, json }: { path: string; crowding: number; json?: boolean },
): void {
  const { added, replaced, changed, refreshed, unchanged, removed, retained } = changes;
  const counts = [
    `${added.length} added`,
    `${replaced.length} replaced`,
    `${kept.length + unchanged.length} already there`,
    `${changed.length} changed`,
    ...(refreshed.length > 0 ? [`${refreshed.length} refreshed`] : []),
    `${removed.length} removed`,
  ];
  report(`Wrote ${table.size} words to ${path}: ${counts.join(", ")}`);
  const listedWords = {
    added,
    replaced,
    changed,
    removed,
    "no longer in the glossary (--prune removes them)": retained,
  };
  for (const [label, words] of Object.entries(listedWords))
    if (words.length > 0) report(`  ${label}: ${formatWordList(words)}`);
  if (vectors.length > 1)
    report(
      `  crowding: ${crowding.toFixed(2)} (the fraction of a new word's ten nearest words that are also new)`,
    );
  if (json) console.log(JSON.stringify({ words: table.size, ...changes, kept, skipped, crowding }));
}
