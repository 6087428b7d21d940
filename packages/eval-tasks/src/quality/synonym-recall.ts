import type { VectorTable } from "@xinci/vectors";
import { computeMean } from "../metrics/statistics.ts";
import { createSpellingLookup } from "../table-lookups.ts";
import { findNeighbours } from "./find-neighbours.ts";
import type { InferredVectors } from "./inferred-vectors.ts";

export interface SynonymRecall {
  recallAt10: number;
  /** The number of words that have a synonym in the table. The others are not scored. */
  wordCount: number;
  /** One value per scored word, in the order of `words`. */
  recalls: number[];
}

const K = 10;

/** The mean of: a word's synonyms among its ten nearest rows, divided by those in the table (at most ten). */
export function scoreSynonymRecall(
  table: VectorTable,
  inferred: InferredVectors,
  { words, synonymSets }: { words: readonly string[]; synonymSets: readonly (readonly string[])[] },
): SynonymRecall {
  const findSpelling = createSpellingLookup(table);
  const synonyms = new Map(words.map((word) => [word, new Set<string>()]));
  for (const synonymSet of synonymSets) {
    for (const word of synonymSet.filter((member) => synonyms.has(member))) {
      for (const spelling of synonymSet.map(findSpelling)) {
        if (spelling !== undefined && spelling !== findSpelling(word)) synonyms.get(word)!.add(spelling);
      }
    }
  }
  const scoredWords = words.filter((word) => synonyms.get(word)!.size > 0);
  const recalls = findNeighbours(table, inferred, { words: scoredWords, k: K }).map((neighbours, index) => {
    const expected = synonyms.get(scoredWords[index])!;
    return neighbours.filter(({ word }) => expected.has(word)).length / Math.min(K, expected.size);
  });
  return { recallAt10: computeMean(recalls), wordCount: scoredWords.length, recalls };
}
