import { XinciError } from "@xinci/io";
import { countOccurrences } from "@xinci/lexicon";
import type { VectorTable } from "@xinci/vectors";
import { createSpellingLookup } from "../table-lookups.ts";
import { tokenizePairs, listTokens, type LabelledPair } from "./pairs.ts";

export interface LowFrequencyOptions {
  /** The maximum fraction of the pairs' tokens that the selected words account for, from 0 to 1. */
  rate: number;
  /** Sorted by frequency, as word2vec writes it. */
  table: VectorTable;
  /** Which words can be replaced, such as those with a definition. Defaults to all. */
  eligible?(word: string): boolean;
}

/**
 * The words whose vectors to replace at a given rate, rarest first: those that the table lacks, then those from
 * its end. A higher rate chooses the same words and more. The returned `rate` is the fraction reached.
 */
export function lowFrequencyWords(
  pairs: readonly LabelledPair[],
  { rate, table, eligible = () => true }: LowFrequencyOptions,
): { words: string[]; rate: number } {
  if (!(rate >= 0 && rate <= 1))
    throw new XinciError("INVALID_OPTION", `rate must be from 0 to 1, not ${rate}. Write 5% as 0.05.`, {
      details: { option: "rate", value: rate },
    });
  const tokens = listTokens(tokenizePairs(pairs, "word", "pairs"));
  const findSpelling = createSpellingLookup(table);
  const getRank = (word: string) => {
    const spelling = findSpelling(word);
    return spelling === undefined ? table.size : table.indexOf(spelling);
  };
  const candidates = [...countOccurrences(tokens)]
    .filter(([word]) => eligible(word))
    .map(([word, count]) => ({ word, count, rank: getRank(word) }))
    .sort((a, b) => b.rank - a.rank || a.count - b.count);
  const words: string[] = [];
  let replacedCount = 0;
  for (const { word, count } of candidates) {
    if ((replacedCount + count) / tokens.length > rate) break;
    words.push(word);
    replacedCount += count;
  }
  return { words, rate: replacedCount / (tokens.length || 1) };
}
