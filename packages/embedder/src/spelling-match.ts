import type { Lexicon } from "@xinci/lexicon";
import { foldScript } from "@xinci/text";
import { replaceSpacesWithUnderscores } from "@xinci/vectors";

const NON_IDEOGRAPH = /[^\u4e00-\u9fff]/;

/** The key under which spellings that differ only in script, in letter case or in `_` for a space are equal. */
export function computeLookupKey(word: string): string {
  const key = foldScript(word);
  return NON_IDEOGRAPH.test(key) ? replaceSpacesWithUnderscores(key).toLowerCase() : key;
}

/**
 * Orders spellings that have the same lookup key: 0 if they are identical, 1 if they differ in script, 2 if also in
 * `_` for a space, and 1 more for each letter that differs in case.
 */
export function computeSpellingDistance(first: string, second: string): number {
  if (first === second) return 0;
  const keys = [first, second].map(foldScript);
  if (keys[0] === keys[1]) return 1;
  const [firstKey, secondKey] = keys.map(replaceSpacesWithUnderscores);
  return 2 + firstKey.split("").filter((codeUnit, index) => codeUnit !== secondKey[index]).length;
}

/** Finds a word's row under the closest spelling that the table has. */
export class SpellingIndex {
  readonly #lexicon: Lexicon;
  /** The rows whose lookup key differs from their key in the lexicon. Built on the first inexact lookup. */
  #rowsByLookupKey: Map<string, number[]> | undefined;

  constructor(lexicon: Lexicon) {
    this.#lexicon = lexicon;
  }

  /** Returns -1 if no spelling matches. Among equally close spellings, the first row is chosen. */
  findRowIndex(word: string): number {
    const rowIndex = this.#lexicon.rowOf(word);
    if (rowIndex >= 0 || !NON_IDEOGRAPH.test(word)) return rowIndex;
    const { words } = this.#lexicon.table;
    const lookupKey = computeLookupKey(word);
    const candidates = [
      this.#lexicon.find(lookupKey),
      ...((this.#rowsByLookupKey ??= this.#indexRows()).get(lookupKey) ?? []),
    ];
    const computeDistance = (row: number) => computeSpellingDistance(word, words[row]);
    return (
      candidates
        .filter((row) => row >= 0)
        .sort((a, b) => computeDistance(a) - computeDistance(b) || a - b)[0] ?? -1
    );
  }

  #indexRows(): Map<string, number[]> {
    const { keys, table } = this.#lexicon;
    const rowsByLookupKey = new Map<string, number[]>();
    keys.forEach((key, row) => {
      const lookupKey = computeLookupKey(key);
      if (lookupKey !== key && table.norms[row] > 0) rowsByLookupKey.getOrInsert(lookupKey, []).push(row);
    });
    return rowsByLookupKey;
  }
}
