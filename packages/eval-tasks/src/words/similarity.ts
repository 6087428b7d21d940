import { Random } from "@xinci/core";
import type { WordPair } from "@xinci/datasets";
import { XinciError } from "@xinci/io";
import type { VectorTable } from "@xinci/vectors";
import type { WordMethod } from "../method.ts";
import { spearman } from "../metrics/ranking.ts";
import { coverageOf, takeShots, type Coverage, type WordTexts } from "../oov-words/find-texts.ts";
import { inferVectors } from "../oov-words/infer-vectors.ts";
import { createVectorLookup } from "../table-lookups.ts";
import { computeCosine } from "./cosine.ts";

export interface SimilarityTask {
  table: VectorTable;
  /** In each, `first` is the word to infer and `second` is read from the table. */
  pairs: WordPair[];
  /** The words to infer, sorted: exclude them from training, and find their texts. */
  newWords: string[];
  /** The number of pairs that are omitted because the table has neither word. */
  dropped: number;
}

export interface SimilarityScore {
  spearman: number;
  /** The number of scored pairs. */
  pairs: number;
}

export interface InferredSimilarityScore extends SimilarityScore {
  /** The number of pairs whose word got a vector. The others score a cosine of 0. */
  embedded: number;
  /** Counted by pair. */
  coverage: Coverage;
}

/** Selects the word of each pair to infer: the one that the table lacks, else one at random. */
export function prepareSimilarity(
  pairs: readonly WordPair[],
  table: VectorTable,
  { seed = 1 }: { seed?: number } = {},
): SimilarityTask {
  const findVector = createVectorLookup(table);
  const chosen = pairs.flatMap(({ first, second, score }) => {
    const orientations = [
      { first, second, score },
      { first: second, second: first, score },
    ].filter((pair) => findVector(pair.second));
    return orientations[new Random(seed, "similarity", first, second).nextInteger(orientations.length)] ?? [];
  });
  const newWords = [...new Set(chosen.map(({ first }) => first))].sort();
  return { table, pairs: chosen, newWords, dropped: pairs.length - chosen.length };
}

/**
 * The CTE paper's Table II: ρ between human ratings and the cosine of an inferred vector to its partner's.
 * A word may be inferred in one pair and be the partner in another; the method never receives its true vector.
 */
export async function scoreSimilarity(
  method: WordMethod,
  { table, pairs, newWords }: SimilarityTask,
  { texts, shots }: { texts: readonly WordTexts[]; shots: number },
): Promise<InferredSimilarityScore> {
  const textsByWord = new Map(texts.map((wordTexts) => [wordTexts.word, wordTexts]));
  const missingWord = newWords.find((word) => !textsByWord.has(word));
  if (missingWord)
    throw new XinciError(
      "MISSING_TEXTS",
      `texts has no entry for ${missingWord}. Pass the result of findTexts(task.newWords, …).`,
      { details: { word: missingWord } },
    );

  const entries = newWords.map((word) => takeShots(textsByWord.get(word)!, shots));
  const vectors = await inferVectors(method, entries, table);
  const inferred = new Map(newWords.map((word, index) => [word, vectors[index]]));
  return {
    ...correlateCosines(pairs, (word) => inferred.get(word), createVectorLookup(table)),
    embedded: pairs.filter(({ first }) => inferred.get(first)).length,
    coverage: coverageOf(
      pairs.map(({ first }) => textsByWord.get(first)!),
      shots,
    ),
  };
}

/** A table's own ρ, over the pairs of which it has both words. */
export function scoreTableSimilarity(table: VectorTable, pairs: readonly WordPair[]): SimilarityScore {
  const findVector = createVectorLookup(table);
  const knownPairs = pairs.filter(({ first, second }) => findVector(first) && findVector(second));
  return correlateCosines(knownPairs, findVector, findVector);
}

type VectorLookup = (word: string) => Float32Array | undefined;

function correlateCosines(
  pairs: readonly WordPair[],
  findFirstVector: VectorLookup,
  findSecondVector: VectorLookup,
): SimilarityScore {
  const cosines = pairs.map(({ first, second }) =>
    computeCosine(findFirstVector(first), findSecondVector(second)),
  );
  const scores = pairs.map(({ score }) => score);
  return { spearman: spearman(cosines, scores), pairs: pairs.length };
}
