import { hasLetter, splitSubwords } from "@xinci/lexicon";
import { foldScript } from "@xinci/text";
import { computeMeanScore, scoreEach, type Score, type VectorTable } from "@xinci/vectors";
import { createSpellingLookup } from "../table-lookups.ts";
import type { InferredVectors } from "./inferred-vectors.ts";

export interface GroupScore extends Score {
  wordCount: number;
}

export interface ReconstructionScore extends GroupScore {
  /** The words that share no character with any of the ten rows nearest to their true vector. */
  withoutLexicalNeighbour: GroupScore;
  /** The non-empty frequency bands. A word's rank is its row number, from 1. */
  bands: (GroupScore & { minRank: number; maxRank: number })[];
  /** One score per word, in the order of `words`. */
  scores: (Score & { rank: number; isLexicallyIsolated: boolean })[];
}

const BAND_MAX_RANKS = [10_000, 20_000, 50_000, Infinity];

/** Overlap@10, MRR and cosine between the inferred and the true vectors of `words`, which the table must have. */
export function scoreReconstruction(
  table: VectorTable,
  inferred: InferredVectors,
  words: readonly string[],
): ReconstructionScore {
  const findSpelling = createSpellingLookup(table);
  const entries = words.map((word) => ({ word: findSpelling(word) ?? word, vector: inferred.get(word) }));
  const scores = scoreEach(table, entries).map(({ trueNeighbours, ...score }, index) => {
    const subwords = collectSubwords(words[index]);
    return {
      ...score,
      rank: table.indexOf(entries[index].word) + 1,
      isLexicallyIsolated: trueNeighbours.every((row) =>
        subwords.isDisjointFrom(collectSubwords(table.words[row])),
      ),
    };
  });
  const bands = BAND_MAX_RANKS.map((bound, band) => {
    const [minRank, maxRank] = [(BAND_MAX_RANKS[band - 1] ?? 0) + 1, Math.min(bound, table.size)];
    const members = scores.filter(({ rank }) => rank >= minRank && rank <= maxRank);
    return { minRank, maxRank, ...summarizeGroup(members) };
  });
  return {
    ...summarizeGroup(scores),
    withoutLexicalNeighbour: summarizeGroup(scores.filter(({ isLexicallyIsolated }) => isLexicallyIsolated)),
    bands: bands.filter(({ wordCount }) => wordCount > 0),
    scores,
  };
}

function collectSubwords(word: string): Set<string> {
  return new Set(splitSubwords(foldScript(word)).filter(hasLetter));
}

function summarizeGroup(scores: readonly Score[]): GroupScore {
  return { wordCount: scores.length, ...computeMeanScore(scores) };
}
