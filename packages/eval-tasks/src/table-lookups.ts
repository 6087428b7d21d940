import { Lexicon } from "@xinci/lexicon";
import type { VectorTable } from "@xinci/vectors";

const lexicons = new WeakMap<VectorTable, Lexicon>();

/** Returns a look-up from a word in either script to the table's spelling, or to undefined. */
export function createSpellingLookup(table: VectorTable): (word: string) => string | undefined {
  const lexicon = lexicons.getOrInsertComputed(table, () => Lexicon.from(table));
  return (word) => table.words[lexicon.rowOf(word)];
}

/** Returns a look-up from a word in either script to its vector. Repeated look-ups return the same array. */
export function createVectorLookup(table: VectorTable): (word: string) => Float32Array | undefined {
  const findSpelling = createSpellingLookup(table);
  const cache = new Map<string, Float32Array | undefined>();
  return (word) => cache.getOrInsertComputed(word, () => table.get(findSpelling(word) ?? word));
}
