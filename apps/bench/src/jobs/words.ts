// Intrinsic evaluation of inferred word vectors, as in the CTE paper.
import { splitIntoChunks } from "@xinci/core";
import { RANKING_WORDS } from "@xinci/datasets";
import {
  findTexts,
  inferVectors,
  listNeighbours,
  prepareSimilarity,
  scoreSampledNeighbours,
  scoreSimilarity,
  scoreTableSimilarity,
  takeShots,
  type Ndcg,
  type WordTexts,
} from "@xinci/eval-tasks";
import { scoreVectors } from "@xinci/vectors";
import { SIMILARITY_SETS, type SimilaritySet } from "../data/data-source.ts";
import { getDataSource, type DataRef } from "../data/data-ref.ts";
import { openMethod, type MethodRef } from "../methods/word-methods.ts";
import { estimateMean } from "../statistics/jackknife.ts";
import { computeMean, convertToPercent, roundScore } from "../statistics/numbers.ts";
import { defineJob } from "./define-job.ts";
import { readJson, writeJson } from "./files.ts";
import { loadBaseTable } from "./tables.ts";

export interface MethodParams {
  data: DataRef;
  method: MethodRef;
}

interface Texts {
  similarity: WordTexts[];
  /** In `cases` and `heldOut`, `sentences` has up to `MAX_SHOT_COUNT` corpus usages, whatever the number of definitions. */
  cases: WordTexts[];
  heldOut: WordTexts[];
}

const TEXTS_FILE = "texts.json";
const MAX_SHOT_COUNT = 7;
const HELD_OUT_BLOCK_COUNT = 20;
/** The number of samples that the paper draws for each of its three words. */
const CASE_SAMPLE_COUNT = 10;
const LISTED_NEIGHBOUR_COUNT = 5;

/** Searches the dictionaries and the corpus once for all the jobs below. */
export const collectTexts = defineJob(
  "gather texts",
  1,
  async (params: { data: DataRef }, { folder: directory }) => {
    const data = getDataSource(params.data);
    const [dictionaries, cases, heldOut] = await Promise.all([
      data.loadDictionaries(),
      data.loadCaseStudies(),
      data.loadHeldOut("test"),
    ]);
    const pairs = (await Promise.all(SIMILARITY_SETS.map((name) => data.loadWordPairs(name)))).flat();
    const pairWords = [...new Set(pairs.flatMap(({ first, second }) => [first, second]))];
    const similarity = await findTexts(pairWords, {
      dictionaries,
      corpus: data.streamCorpus(),
      shots: MAX_SHOT_COUNT,
    });

    const words = [...RANKING_WORDS, ...heldOut.map(({ word }) => word)];
    const usages = await findTexts(words, {
      dictionaries: [],
      corpus: data.streamCorpus(),
      shots: MAX_SHOT_COUNT,
    });
    const texts = (await findTexts(words, { dictionaries: [cases, ...dictionaries] })).map(
      (wordTexts, index) => ({
        ...wordTexts,
        sentences: [...wordTexts.examples, ...usages[index].sentences],
      }),
    );
    const caseCount = RANKING_WORDS.length;
    await writeJson(directory, TEXTS_FILE, {
      similarity,
      cases: texts.slice(0, caseCount),
      heldOut: texts.slice(caseCount),
    } satisfies Texts);
    return {
      definitions: Object.fromEntries(
        texts.slice(0, caseCount).map(({ word, definitions }) => [word, definitions.length]),
      ),
      heldOutDefinitions: roundScore(
        computeMean(texts.slice(caseCount).map(({ definitions }) => definitions.length)),
      ),
    };
  },
);

/** Returns the mean scores of each block of words, from which the report computes standard errors. */
export const scoreHeldOut = defineJob("score held-out words", 1, async (params: MethodParams, { needs }) => {
  const data = getDataSource(params.data);
  const [table, entries] = [await data.loadTable(), await data.loadHeldOut("test")];
  const vectors = await inferVectors(await openMethod(params.method, needs), entries, table);
  const predictions = entries.map(({ word }, index) => ({ word, vector: vectors[index] }));
  const blocks = splitIntoChunks(predictions, Math.ceil(predictions.length / HELD_OUT_BLOCK_COUNT)).map(
    (block) => scoreVectors(table, block),
  );
  const getBlockScores = (name: keyof (typeof blocks)[number]) =>
    blocks.map((block) => roundScore(block[name]));
  return {
    words: entries.length,
    overlap: getBlockScores("overlapAt10"),
    mrr: getBlockScores("mrr"),
    cosine: getBlockScores("cosine"),
  };
});

export const scoreWordSimilarity = defineJob(
  "score similarity",
  1,
  async (params: MethodParams & { set: SimilaritySet; shots: number[]; seed: number }, { needs }) => {
    const data = getDataSource(params.data);
    const task = prepareSimilarity(await data.loadWordPairs(params.set), await data.loadTable(), params);
    const [method, { similarity: texts }] = [
      await openMethod(params.method, needs),
      await readJson<Texts>(needs.texts.folder, TEXTS_FILE),
    ];
    const byShots: Record<number, { rho: number; pairs: number; byDefinitions: number; byAnyText: number }> =
      {};
    for (const shots of params.shots) {
      const { spearman, pairs, coverage } = await scoreSimilarity(method, task, { texts, shots });
      byShots[shots] = {
        rho: convertToPercent(spearman),
        pairs,
        byDefinitions: coverage.byDefinitions,
        byAnyText: coverage.byAnyText,
      };
    }
    return byShots;
  },
);

export const scoreCorpusTableSimilarity = defineJob(
  "score a table's similarity",
  1,
  async ({ data, set }: { data: DataRef; set: SimilaritySet }, { needs }) => {
    const { spearman, pairs } = scoreTableSimilarity(
      await loadBaseTable(data, needs),
      await getDataSource(data).loadWordPairs(set),
    );
    return { rho: convertToPercent(spearman), pairs };
  },
);

interface ShotParams extends MethodParams {
  /** The kind of text that counts as a shot. No other kind is substituted, so a word may have fewer shots than requested. */
  reads: "definitions" | "sentences";
  shots: number[];
}

function selectTexts(texts: WordTexts, reads: ShotParams["reads"]): WordTexts {
  return { word: texts.word, definitions: texts[reads], examples: [], sentences: [] };
}

export const listFirstCaseNeighbours = defineJob(
  "list neighbours",
  1,
  async (params: ShotParams, { needs }) => {
    const [method, table] = [
      await openMethod(params.method, needs),
      await getDataSource(params.data).loadTable(),
    ];
    const { cases } = await readJson<Texts>(needs.texts.folder, TEXTS_FILE);
    const byShots: Record<number, { inferred: string[]; gold: string[] }> = {};
    for (const shots of params.shots) {
      const entry = takeShots(selectTexts(cases[0], params.reads), shots);
      [byShots[shots]] = await listNeighbours(method, [entry], table, { k: LISTED_NEIGHBOUR_COUNT });
    }
    return byShots;
  },
);

export const HELD_OUT_WORDS = "held-out words";
/** The keys of the held-out words' blocks of NDCG@5 and NDCG@10. Cached scores may lack them. */
export const NDCG_BLOCK_KEYS = ["blocks@5", "blocks@10"];

/** For each number of shots, NDCG@5 and NDCG@10 of each case-study word and of the held-out words together. */
export const scoreNeighbourRanking = defineJob(
  "score neighbours",
  1,
  async (params: ShotParams & { seed: number }, { needs }) => {
    const [method, table] = [
      await openMethod(params.method, needs),
      await getDataSource(params.data).loadTable(),
    ];
    const { cases, heldOut } = await readJson<Texts>(needs.texts.folder, TEXTS_FILE);
    const scoreWords = (texts: WordTexts[], shots: number, samples: number) =>
      scoreSampledNeighbours(
        method,
        texts.map((wordTexts) => selectTexts(wordTexts, params.reads)),
        table,
        { shots, samples, seed: params.seed },
      );
    const formatNdcg = ({ ndcgAt5, ndcgAt10 }: Ndcg) => [
      convertToPercent(ndcgAt5),
      convertToPercent(ndcgAt10),
    ];
    const byShots: Record<number, Record<string, number[]>> = {};
    // One group at a time, because the table is copied and indexed again whenever the set of removed words changes.
    for (const shots of params.shots) {
      const { words } = await scoreWords(cases, shots, CASE_SAMPLE_COUNT);
      byShots[shots] = Object.fromEntries(words.map((wordTexts) => [wordTexts.word, formatNdcg(wordTexts)]));
    }
    for (const shots of params.shots) {
      const scores = await scoreWords(heldOut, shots, 1);
      byShots[shots][HELD_OUT_WORDS] = formatNdcg(scores);
      NDCG_BLOCK_KEYS.forEach((key, index) => {
        byShots[shots][key] = estimateMean(scores.words.map((word) => formatNdcg(word)[index]))!.blocks;
      });
    }
    return byShots;
  },
);
