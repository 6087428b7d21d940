// The measures of the vector quality tables. Each group of words is removed from the table and inferred together.
import type { JobContext } from "@xinci/cell-runner";
import type { Neologism, WordPairSet } from "@xinci/datasets";
import {
  inferVectors,
  scoreDomainGeometry,
  scoreHumanSimilarity,
  scoreReconstruction,
  scoreRelatedHits,
  scoreSynonymRecall,
  spearman,
  splitPairSides,
  type InferredVectors,
  type WordMethod,
} from "@xinci/eval-tasks";
import { foldScript, type GlossaryEntry } from "@xinci/text";
import type { Score, VectorTable } from "@xinci/vectors";
import { getDataSource } from "../data/data-ref.ts";
import type { HeldOutSplit } from "../data/data-source.ts";
import { openMethod } from "../methods/word-methods.ts";
import { estimateMean, estimateStatistic } from "../statistics/jackknife.ts";
import { roundScore } from "../statistics/numbers.ts";
import { defineJob } from "./define-job.ts";
import type { MethodParams } from "./words.ts";

async function openInputs(params: MethodParams, { needs }: JobContext) {
  const data = getDataSource(params.data);
  return { data, table: await data.loadTable(), method: await openMethod(params.method, needs) };
}

/** Throws if `method` was trained on one of the words. */
async function inferByWord(
  method: WordMethod,
  entries: readonly GlossaryEntry[],
  table: VectorTable,
): Promise<InferredVectors> {
  const vectors = await inferVectors(
    method,
    entries.map(({ word, definitions }) => ({ word, definitions })),
    table,
  );
  return new Map(entries.map(({ word }, index) => [word, vectors[index]]));
}

/**
 * Infers each group separately. Shipped weights cannot be retrained for an evaluation set, so words that were training
 * targets are counted for the report instead of rejected.
 */
async function inferGroups(
  method: WordMethod,
  groups: readonly (readonly GlossaryEntry[])[],
  table: VectorTable,
) {
  const targets = new Set(method.targets.map((word) => foldScript(word)));
  const words = new Set(groups.flat().map(({ word }) => foldScript(word)));
  const inferredGroups = [];
  for (const entries of groups)
    inferredGroups.push(await inferByWord({ ...method, targets: [] }, entries, table));
  return { inferredGroups, counts: { wordCount: words.size, targetCount: words.intersection(targets).size } };
}

function estimateScores(scores: readonly Score[]) {
  return {
    wordCount: scores.length,
    overlapAt10: estimateMean(scores.map(({ overlapAt10 }) => overlapAt10)),
    mrr: estimateMean(scores.map(({ mrr }) => mrr)),
    cosine: estimateMean(scores.map(({ cosine }) => cosine)),
  };
}

export const scoreHeldOutQuality = defineJob(
  "score held-out quality",
  1,
  async (params: MethodParams & { split: HeldOutSplit }, context) => {
    const { data, table, method } = await openInputs(params, context);
    const entries = await data.loadHeldOut(params.split);
    const words = entries.map(({ word }) => word);
    const inferred = await inferByWord(method, entries, table);
    const { scores, bands } = scoreReconstruction(table, inferred, words);
    const { recalls } = scoreSynonymRecall(table, inferred, {
      words,
      synonymSets: await data.loadSynonymSets(),
    });
    return {
      all: estimateScores(scores),
      withoutLexicalNeighbour: estimateScores(
        scores.filter(({ isLexicallyIsolated }) => isLexicallyIsolated),
      ),
      bands: bands.map(({ minRank, maxRank }) => ({
        minRank,
        maxRank,
        ...estimateScores(scores.filter(({ rank }) => rank >= minRank && rank <= maxRank)),
      })),
      synonyms: { wordCount: recalls.length, recallAt10: estimateMean(recalls) },
    };
  },
);

export const scoreRatedPairs = defineJob(
  "score human similarity",
  1,
  async (params: MethodParams & { set: WordPairSet }, context) => {
    const { data, table, method } = await openInputs(params, context);
    const [dictionary] = await data.loadDictionaries();
    const sides = splitPairSides(table, await data.loadWordPairs(params.set), dictionary);
    const { inferredGroups, counts } = await inferGroups(
      method,
      sides.map(({ entries }) => entries),
      table,
    );
    const { cosines, ratings } = scoreHumanSimilarity(table, inferredGroups, sides);
    const rho = estimateStatistic([...ratings.keys()], (indices) =>
      spearman(
        indices.map((index) => cosines[index]),
        indices.map((index) => ratings[index]),
      ),
    );
    return { ...counts, pairCount: ratings.length, rho };
  },
);

export const scoreNeologisms = defineJob("score neologisms", 1, async (params: MethodParams, context) => {
  const { data, table, method } = await openInputs(params, context);
  const entries = await data.loadNeologisms();
  const {
    inferredGroups: [inferred],
    counts,
  } = await inferGroups(method, [entries], table);
  const estimateHitRate = (kind: Neologism["kind"]) =>
    estimateMean(
      scoreRelatedHits(
        table,
        inferred,
        entries.filter((entry) => entry.kind === kind),
      ).hits.map(Number),
    );
  return { ...counts, neologism: estimateHitRate("neologism"), alias: estimateHitRate("alias") };
});

export const scoreDomainGlossary = defineJob(
  "score domain glossary",
  1,
  async (params: MethodParams, context) => {
    const { data, table, method } = await openInputs(params, context);
    const {
      inferredGroups: [inferred],
      counts,
    } = await inferGroups(method, [await data.loadDomainGlossary()], table);
    const geometry = scoreDomainGeometry(table, inferred);
    return {
      ...counts,
      knownCount: geometry.knownCount,
      crowding: estimateMean(geometry.crowdingByTerm),
      knownCrowding: roundScore(geometry.knownCrowding),
      pairwiseExcess: roundScore(geometry.pairwiseExcess),
    };
  },
);
