import { XinciError } from "@xinci/io";
import { MAX_WORDS } from "@xinci/vectors";

/** The subword or bigram features for which an algorithm learns vectors, and each word's lists of them. */
export interface Features {
  /** The names of the input rows after the words'. Each contains a space, so it cannot equal a word. */
  names: string[];
  listsPerWord: number;
  /** List `l` of word `w` runs from `listStarts[l × words + w]` to the next start. */
  listStarts: Uint32Array;
  listItems: Uint32Array;
}

export const NO_FEATURES: Features = {
  names: [],
  listsPerWord: 0,
  listStarts: new Uint32Array(1),
  listItems: new Uint32Array(0),
};

export function checkRowCount(rows: number): void {
  if (rows > MAX_WORDS) {
    throw new XinciError(
      "VOCABULARY_SIZE",
      `The words and their features need more than ${MAX_WORDS} vectors. Raise the minimum count.`,
      { details: { limit: MAX_WORDS } },
    );
  }
}

export function packLists(
  names: string[],
  listsPerWord: number,
  lists: readonly ArrayLike<number>[],
): Features {
  const listStarts = new Uint32Array(lists.length + 1);
  lists.forEach((list, index) => (listStarts[index + 1] = listStarts[index] + list.length));
  const listItems = new Uint32Array(listStarts[lists.length]);
  lists.forEach((list, index) => listItems.set(list, listStarts[index]));
  return { names, listsPerWord, listStarts, listItems };
}

/** Gives each word a list of rows from each of `featureExtractors`, which may return the word itself for the word's own row. */
export function buildNamedFeatures(
  words: readonly string[],
  featureExtractors: readonly ((word: string) => string[])[],
): Features {
  const rows = new Map(words.map((word, row) => [word, row]));
  function getRowIndex(name: string): number {
    const row = rows.get(name);
    if (row !== undefined) return row;
    checkRowCount(rows.size + 1);
    return rows.set(name, rows.size).size - 1;
  }
  const lists = featureExtractors.flatMap((extractFeatures) =>
    words.map((word) => extractFeatures(word).map(getRowIndex)),
  );
  return packLists([...rows.keys()].slice(words.length), featureExtractors.length, lists);
}
