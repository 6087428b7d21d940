import { Random } from "@xinci/core";
import { XinciError } from "@xinci/io";
import type { GlossaryEntry } from "@xinci/text";
import type { VectorTable } from "@xinci/vectors";
import type { WordMethod } from "../method.ts";
import { ndcg } from "../metrics/ranking.ts";
import { computeMean } from "../metrics/statistics.ts";
import { takeShots, type WordTexts } from "../oov-words/find-texts.ts";
import { inferVectors } from "../oov-words/infer-vectors.ts";
import { createVectorLookup } from "../table-lookups.ts";
import { findNeighbours } from "../quality/find-neighbours.ts";

export interface NeighbourList {
  word: string;
  /** The words nearest to the inferred vector; empty if the method returned no vector. */
  inferred: string[];
  /** The words nearest to the true vector; empty if the table lacks the word. */
  gold: string[];
}

export interface Ndcg {
  ndcgAt5: number;
  ndcgAt10: number;
}

export interface NeighbourScore extends Ndcg {
  words: (Ndcg & { word: string })[];
  /** Words that the table lacks, which cannot be scored. */
  missing: string[];
}

export interface SamplingOptions {
  shots: number;
  /** The number of random samples of each word's texts. */
  samples?: number;
  seed?: number;
}

const GOLD_NEIGHBOURS = 10;

/** The CTE paper's Table IV: each word's nearest words by its inferred and by its true vector. */
export async function listNeighbours(
  method: WordMethod,
  entries: readonly GlossaryEntry[],
  table: VectorTable,
  { k = GOLD_NEIGHBOURS }: { k?: number } = {},
): Promise<NeighbourList[]> {
  const words = entries.map(({ word }) => word);
  const [inferred, gold] = [
    await inferVectors(method, entries, table),
    words.map(createVectorLookup(table)),
  ].map((vectors) =>
    findNeighbours(table, new Map(words.map((word, index) => [word, vectors[index]])), { words, k }).map(
      (neighbours) => neighbours.map(({ word }) => word),
    ),
  );
  return words.map((word, index) => ({ word, inferred: inferred[index], gold: gold[index] }));
}

/** NDCG of the inferred neighbours, where the ten true ones have gains from 10 down to 1. */
export async function scoreNeighbours(
  method: WordMethod,
  entries: readonly GlossaryEntry[],
  table: VectorTable,
): Promise<NeighbourScore> {
  const lists = await listNeighbours(method, entries, table);
  const words = lists.filter(({ gold }) => gold.length > 0).map(scoreList);
  const missing = lists.filter(({ gold }) => gold.length === 0).map(({ word }) => word);
  return { ...computeMeanNdcg(words), words, missing };
}

/** The CTE paper's Table V: `scoreNeighbours`, as a mean over random samples of each word's texts. */
export async function scoreSampledNeighbours(
  method: WordMethod,
  texts: readonly WordTexts[],
  table: VectorTable,
  { shots, samples = 10, seed = 1 }: SamplingOptions,
): Promise<NeighbourScore> {
  if (!(samples >= 1))
    throw new XinciError("INVALID_OPTION", `samples must be at least 1, not ${samples}.`, {
      details: { option: "samples", value: samples },
    });
  const scores: NeighbourScore[] = [];
  for (let sample = 0; sample < samples; sample++) {
    const entries = texts.map(({ word, definitions, examples, sentences }) => {
      const random = new Random(seed, "shots", word, sample);
      const shuffled = [definitions, examples, sentences].map((kind) => random.shuffle(kind));
      return takeShots(
        { word, definitions: shuffled[0], examples: shuffled[1], sentences: shuffled[2] },
        shots,
      );
    });
    scores.push(await scoreNeighbours(method, entries, table));
  }
  const words = scores[0].words.map(({ word }, index) => ({
    word,
    ...computeMeanNdcg(scores.map((score) => score.words[index])),
  }));
  return { ...computeMeanNdcg(words), words, missing: scores[0].missing };
}

function scoreList({ word, inferred, gold }: NeighbourList): Ndcg & { word: string } {
  const getGain = (neighbour: string) =>
    gold.includes(neighbour) ? GOLD_NEIGHBOURS - gold.indexOf(neighbour) : 0;
  const computeNdcg = (k: number) => ndcg(inferred.map(getGain), gold.map(getGain), k);
  return { word, ndcgAt5: computeNdcg(5), ndcgAt10: computeNdcg(10) };
}

function computeMeanNdcg(scores: readonly Ndcg[]): Ndcg {
  return {
    ndcgAt5: computeMean(scores.map(({ ndcgAt5 }) => ndcgAt5)),
    ndcgAt10: computeMean(scores.map(({ ndcgAt10 }) => ndcgAt10)),
  };
}
