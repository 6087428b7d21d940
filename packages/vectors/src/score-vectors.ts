import { norm } from "./search/dot.ts";
import { NearestSearch } from "./search/nearest-search.ts";
import { RankSearch } from "./search/rank-search.ts";
import type { VectorTable } from "./vector-table.ts";

export interface ScoreEntry {
  word: string;
  /** The predicted vector. A missing or zero one scores zero. */
  vector: Float32Array | undefined;
}

export interface Score {
  overlapAt10: number;
  mrr: number;
  cosine: number;
}

export interface WordScore extends Score {
  /** The rows nearest to the word's true vector. */
  trueNeighbours: readonly number[];
}

const NEIGHBOUR_COUNT = 10;

/** Training scores the same words after every epoch, and their true neighbours never change. */
const trueNeighbourCache = new WeakMap<VectorTable, Map<string, number[]>>();

/** The agreement of predicted vectors with the table's own, averaged over the entries. Each word must be in the table. */
export function scoreVectors(table: VectorTable, entries: readonly ScoreEntry[]): Score {
  return computeMeanScore(scoreEach(table, entries));
}

export function computeMeanScore(scores: readonly Score[]): Score {
  const computeMean = (name: keyof Score) =>
    scores.reduce((total, score) => total + score[name], 0) / Math.max(1, scores.length);
  return { overlapAt10: computeMean("overlapAt10"), mrr: computeMean("mrr"), cosine: computeMean("cosine") };
}

export function scoreEach(table: VectorTable, entries: readonly ScoreEntry[]): WordScore[] {
  const searches = entries.map(({ word, vector }) => {
    const index = table.requireIndex(word);
    if (!vector || norm(vector) === 0) return undefined;
    const computeRowCosine = table.createCosineFunction(vector);
    return new RankSearch(
      new NearestSearch(vector, computeRowCosine, NEIGHBOUR_COUNT, [index]),
      computeRowCosine,
      index,
    );
  });
  table.runSearches(searches.filter((search) => search !== undefined));
  const words = entries.map(({ word }) => word);
  return findTrueNeighbours(table, words).map((trueNeighbours, i) => {
    const search = searches[i];
    if (!search) return { overlapAt10: 0, mrr: 0, cosine: 0, trueNeighbours };
    const commonNeighbours = search.nearest
      .getMatches()
      .filter(({ index }) => trueNeighbours.includes(index));
    const overlapAt10 = commonNeighbours.length / Math.max(1, trueNeighbours.length);
    return { overlapAt10, mrr: 1 / search.rank, cosine: search.cosine, trueNeighbours };
  });
}

function findTrueNeighbours(table: VectorTable, words: string[]): number[][] {
  const cache = trueNeighbourCache.get(table) ?? new Map<string, number[]>();
  trueNeighbourCache.set(table, cache);
  const uncachedWords = words.filter((word) => !cache.has(word));
  table.nearestBatch(uncachedWords, { k: NEIGHBOUR_COUNT }).forEach((neighbours, i) => {
    cache.set(
      uncachedWords[i],
      neighbours.map(({ index }) => index),
    );
  });
  return words.map((word) => cache.get(word) ?? []);
}
