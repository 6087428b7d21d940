import { computeRankCost, MAX_DICTIONARY_WORDS, Segmenter } from "./segmenter.ts";

/** A table's words in batches, the most frequent first. */
export type WordBatches = AsyncIterable<readonly string[]> | Iterable<readonly string[]>;

/**
 * Builds a segmenter from the first MAX_DICTIONARY_WORDS words. `onBatch` receives each batch, split into
 * the words that the segmenter includes and the rest. Without it, the rest is not read.
 */
export async function loadDictionary(
  batches: WordBatches,
  onBatch?: (includedWords: string[], remainingWords: string[]) => void,
): Promise<Segmenter> {
  const segmenter = new Segmenter();
  let rank = 0;
  for await (const batch of batches) {
    const includedWords = batch.slice(0, MAX_DICTIONARY_WORDS - rank);
    for (const word of includedWords) if (word !== "") segmenter.addWord(word, computeRankCost(++rank));
    if (onBatch) onBatch(includedWords, batch.slice(includedWords.length));
    else if (rank === MAX_DICTIONARY_WORDS) break;
  }
  return segmenter;
}
