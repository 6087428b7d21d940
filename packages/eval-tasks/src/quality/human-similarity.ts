import type { WordPair } from "@xinci/datasets";
import type { GlossaryEntry } from "@xinci/text";
import type { VectorTable } from "@xinci/vectors";
import { spearman } from "../metrics/ranking.ts";
import { createSpellingLookup, createVectorLookup } from "../table-lookups.ts";
import { computeCosine } from "../words/cosine.ts";
import type { SimilarityScore } from "../words/similarity.ts";
import type { InferredVectors } from "./inferred-vectors.ts";

/** One side of a similarity set. */
export interface PairSide {
  /** The words to remove from the table and infer, with their definitions. */
  entries: GlossaryEntry[];
  /** In each pair, `first` is inferred and `second` is read from the table. */
  pairs: WordPair[];
}

/**
 * Selects the pairs of which the table has both words, once with each word as the inferred one. A word that
 * `dictionary` does not define is never the inferred one.
 */
export function splitPairSides(
  table: VectorTable,
  pairs: readonly WordPair[],
  dictionary: readonly GlossaryEntry[],
): PairSide[] {
  const findSpelling = createSpellingLookup(table);
  const definitions = new Map(dictionary.map((entry) => [entry.word, entry.definitions]));
  const knownPairs = pairs.filter(({ first, second }) => findSpelling(first) && findSpelling(second));
  const swappedPairs = knownPairs.map(({ first, second, score }) => ({
    first: second,
    second: first,
    score,
  }));
  return [knownPairs, swappedPairs].map((sidePairs) => {
    const definedPairs = sidePairs.filter(({ first }) => definitions.get(first)?.length);
    const words = new Set(definedPairs.map(({ first }) => first));
    return {
      entries: Array.from(words, (word) => ({ word, definitions: definitions.get(word)! })),
      pairs: definedPairs,
    };
  });
}

/** Spearman's ρ between the human ratings and the cosines, over the pairs of all sides together. */
export function scoreHumanSimilarity(
  table: VectorTable,
  inferredBySide: readonly InferredVectors[],
  sides: readonly PairSide[],
): SimilarityScore & { cosines: number[]; ratings: number[] } {
  const findVector = createVectorLookup(table);
  const cosines = sides.flatMap(({ pairs }, side) =>
    pairs.map(({ first, second }) => computeCosine(inferredBySide[side].get(first), findVector(second))),
  );
  const ratings = sides.flatMap(({ pairs }) => pairs.map(({ score }) => score));
  return { spearman: spearman(cosines, ratings), pairs: ratings.length, cosines, ratings };
}
