import { computeMeanVector } from "@xinci/lexicon";
import type { Model } from "../model/open-model.ts";

/** The tokens of a word if its own token did not exist: the longest shorter words of the vocabulary, from the left. */
export function splitWithoutOwnToken(
  model: Model,
  idByWord: ReadonlyMap<string, number>,
  word: string,
): number[] {
  const characters = [...word];
  const ids: number[] = [];
  for (let start = 0; start < characters.length && characters.length > 1;) {
    let end = start === 0 ? characters.length - 1 : characters.length;
    while (end > start + 1 && !idByWord.has(characters.slice(start, end).join(""))) end--;
    const subword = characters.slice(start, end).join("");
    ids.push(...(idByWord.has(subword) ? [idByWord.get(subword)!] : model.tokenizer.tokenizeKnown(subword)));
    start = end;
  }
  return ids;
}

/** The mean of the rows that `readRow` returns for `ids`, or undefined if there are none. */
export async function computeMeanRow(
  ids: readonly number[],
  readRow: (id: number) => Promise<Float32Array>,
): Promise<Float32Array | undefined> {
  return ids.length > 0 ? computeMeanVector(await Promise.all(ids.map(readRow))) : undefined;
}
