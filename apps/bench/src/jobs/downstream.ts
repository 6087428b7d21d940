// Tasks that read word vectors. One cell prepares a task, one extends a table for it, and one cell per seed trains on that table.
import { join } from "node:path";
import type { JobContext } from "@xinci/cell-runner";
import { stackRows } from "@xinci/core";
import { limitSplits, mapSplits, type Splits, type SplitSizes, type TaggedSentence } from "@xinci/datasets";
import {
  chooseNewWords,
  findTexts,
  segmentTexts,
  tableWithNewWords,
  takeShots,
  vocabularyOf,
  type LabelledWords,
} from "@xinci/eval-tasks";
import { classifyWords, type ClassifierOptions } from "@xinci/eval-tasks/classification";
import {
  evaluateMatcher,
  type LabelledPair,
  type MatcherName,
  type MatcherSettings,
} from "@xinci/eval-tasks/matching";
import { evaluateNer, evaluatePos, scoreEntities, type TaggerSettings } from "@xinci/eval-tasks/tagging";
import { countOccurrences } from "@xinci/lexicon";
import { foldScript, segment, type GlossaryEntry } from "@xinci/text";
import { readTable, VectorTable, writeTable } from "@xinci/vectors";
import type { MatchingSet, TaggingSet } from "../data/data-source.ts";
import { getDataSource, type DataRef } from "../data/data-ref.ts";
import { openMethod, type MethodRef } from "../methods/word-methods.ts";
import { computeAccuracyBlocks, estimateStatistic } from "../statistics/jackknife.ts";
import { computeMean, convertToPercent } from "../statistics/numbers.ts";
import { defineJob } from "./define-job.ts";
import { readJson, TABLE_FILE, TASK_FILE, writeJson } from "./files.ts";
import { analyseMatchingVocabulary, loadDefinedWords } from "./matching-vocabulary.ts";
import { loadBaseTable } from "./tables.ts";

interface Task<Example> {
  splits: Splits<Example>;
  /** Every token that the task looks up. */
  tokens: string[];
  /** The out-of-vocabulary words for each of the task's settings. */
  glossaries: Record<string, GlossaryEntry[]>;
}

/** The key in `Task.glossaries` of a tagging or classification task, which has one setting. */
export const OOV_GLOSSARY = "new words";
const MAX_DEFINITION_COUNT = 5;
const MAX_DOCUMENT_LENGTH = 100;

/** The out-of-vocabulary words are those that the table lacks, plus a tenth of those that a dictionary defines. */
export const prepareWordTask = defineJob(
  "prepare word task",
  1,
  async (
    params: { data: DataRef; set: TaggingSet | "fudan-5"; sizes: SplitSizes },
    { folder: directory },
  ) => {
    const { set, sizes } = params;
    const data = getDataSource(params.data);
    const splits: Splits<{ words: string[] }> =
      set === "fudan-5"
        ? segmentTexts(await data.loadDocuments(set, sizes), { maxWords: MAX_DOCUMENT_LENGTH })
        : await data.loadTaggedSentences(set, sizes);
    const [table, definedWords, tokens] = [
      await data.loadTable(),
      await loadDefinedWords(data),
      [...vocabularyOf(splits)],
    ];
    const removedWords = new Set(chooseNewWords(tokens, table));
    const words = chooseNewWords(tokens, table, { includeMissing: true }).filter(
      (word) => definedWords.has(word) || !removedWords.has(word),
    );
    const corpus = Object.values(
      mapSplits(splits, (examples) => examples.map((example) => example.words.join(""))),
    );
    const texts = await findTexts(words, { dictionaries: await data.loadDictionaries(), corpus, shots: 1 });
    const entries = texts.map((wordTexts) =>
      takeShots(wordTexts, Math.min(wordTexts.definitions.length || 1, MAX_DEFINITION_COUNT)),
    );
    await writeJson(directory, TASK_FILE, {
      splits,
      tokens,
      glossaries: { [OOV_GLOSSARY]: entries },
    } satisfies Task<unknown>);

    const [oovWords, testTokens] = [new Set(words), splits.test.flatMap((example) => example.words)];
    return {
      train: splits.train.length,
      test: splits.test.length,
      newWords: words.length,
      defined: texts.filter(({ definitions }) => definitions.length > 0).length,
      percentOfText: convertToPercent(
        testTokens.filter((word) => oovWords.has(word)).length / testTokens.length,
      ),
    };
  },
);

/** Prepares one glossary for each replacement rate. */
export const prepareMatching = defineJob(
  "prepare matching",
  1,
  async (
    params: { data: DataRef; set: MatchingSet; sizes: SplitSizes; rates: number[] },
    { folder: directory },
  ) => {
    const data = getDataSource(params.data);
    const [fullSet, { listReplacedWords }] = [
      await data.loadQuestionPairs(params.set),
      await analyseMatchingVocabulary(data, params.set),
    ];
    const splits = mapSplits(limitSplits(fullSet, params.sizes), (pairs) =>
      pairs.map(({ first, second, label }) => ({ first: segment(first), second: segment(second), label })),
    );
    const words = new Set(
      Object.values(splits).flatMap((pairs) => pairs.flatMap(({ first, second }) => [...first, ...second])),
    );
    const glossaries: Task<unknown>["glossaries"] = {};
    for (const rate of params.rates) {
      const replacedWords = listReplacedWords(rate).filter((word) => words.has(word));
      const texts = await findTexts(replacedWords, { dictionaries: await data.loadDictionaries() });
      glossaries[rate] = texts.map(({ word, definitions }) => ({
        word,
        definitions: definitions.slice(0, MAX_DEFINITION_COUNT),
      }));
    }
    const tokens = [...new Set([...words, ...[...words].join("")])];
    await writeJson(directory, TASK_FILE, { splits, tokens, glossaries } satisfies Task<unknown>);
    return { train: splits.train.length, test: splits.test.length, note: fullSet.note };
  },
);

/** Writes the table rows that the task uses. The words of `glossary`, if it is given, have the method's vectors. */
export const extendTable = defineJob(
  "extend table",
  1,
  async (
    { data, method, glossary }: { data: DataRef; method: MethodRef; glossary?: string },
    { folder: directory, needs },
  ) => {
    const { tokens, glossaries } = await readJson<Task<unknown>>(needs.task.folder, TASK_FILE);
    const entries = glossary ? glossaries[glossary] : [];
    const table = await tableWithNewWords(
      await openMethod(method, needs),
      entries,
      await loadBaseTable(data, needs),
    );
    // Tasks look tokens up after script and width folding, so every spelling variant is retained.
    const keys = new Set(tokens.map((token) => foldScript(token)));
    const taskWords = table.words.filter((word) => keys.has(foldScript(word)));
    const rows = stackRows(
      taskWords.map((token) => table.get(token)!),
      table.dimension,
    );
    await writeTable(join(directory, TABLE_FILE), VectorTable.from(taskWords, rows.data, table.dimension));
  },
);

async function openTask<Example>({ task, vectors }: JobContext["needs"]) {
  return {
    ...(await readJson<Task<Example>>(task.folder, TASK_FILE)),
    table: await readTable(join(vectors.folder, TABLE_FILE)),
  };
}

export const scoreTextClassification = defineJob(
  "classify words",
  1,
  async (options: ClassifierOptions, { needs }) => {
    const { splits, table } = await openTask<LabelledWords>(needs);
    const { accuracy, majority, predictions } = await classifyWords(splits, table, options);
    return {
      score: convertToPercent(accuracy),
      baseline: convertToPercent(majority),
      blocks: computeAccuracyBlocks(splits.test, predictions),
    };
  },
);

type TaggerParams = Partial<TaggerSettings> & { seed: number };

export const scoreNer = defineJob("find entities", 1, async (options: TaggerParams, { needs }) => {
  const { splits, table } = await openTask<TaggedSentence>(needs);
  const { f1, baselineF1, predictions } = await evaluateNer({ ...splits, table, ...options });
  const { blocks } = estimateStatistic(
    [...splits.test.keys()],
    (indices) =>
      100 *
      scoreEntities(
        indices.map((index) => splits.test[index].tags),
        indices.map((index) => predictions[index]),
      ).f1,
  );
  return { score: convertToPercent(f1), baseline: convertToPercent(baselineF1), blocks };
});

export const scorePos = defineJob("tag parts of speech", 1, async (options: TaggerParams, { needs }) => {
  const { splits, table, glossaries } = await openTask<TaggedSentence>(needs);
  const newWords = glossaries[OOV_GLOSSARY].map(({ word }) => word);
  const result = await evaluatePos({ ...splits, table, newWords, ...options });
  const [scores, baseline] = [result, result.baseline].map(({ accuracy, newWordAccuracy = 0 }) => ({
    all: convertToPercent(accuracy),
    newWords: convertToPercent(newWordAccuracy),
  }));
  // Sentences are the resampling unit, because the errors within a sentence are correlated.
  const computeBlocks = (isScored: (word: string) => boolean) => {
    const scoresBySentence = splits.test.map(({ words, tags }, sentence) =>
      tags
        .map((tag, index) => (tag === result.predictions[sentence][index] ? 100 : 0))
        .filter((_, index) => isScored(words[index])),
    );
    return estimateStatistic(scoresBySentence, (sentences) => computeMean(sentences.flat()) || 0).blocks;
  };
  const oovWords = new Set(newWords);
  return {
    ...scores,
    baseline,
    blocks: computeBlocks(() => true),
    oovBlocks: computeBlocks((word) => oovWords.has(word)),
  };
});

export type MatcherParams = Partial<MatcherSettings> & { matcher: MatcherName; seed: number };

export const scoreMatcher = defineJob("match questions", 1, async (options: MatcherParams, { needs }) => {
  const { splits, table } = await openTask<LabelledPair>(needs);
  const { precision, recall, f1, accuracy, predictions } = await evaluateMatcher({
    ...splits,
    table,
    ...options,
  });
  return {
    P: convertToPercent(precision),
    R: convertToPercent(recall),
    F: convertToPercent(f1),
    "Acc.": convertToPercent(accuracy),
    accuracyBlocks: computeAccuracyBlocks(splits.test, predictions),
  };
});

/** Counts the words in each frequency band, and those that each rate replaces. */
export const countRareWords = defineJob(
  "count rare words",
  1,
  async (params: { data: DataRef; set: MatchingSet; counts: number[]; rates: number[] }) => {
    const data = getDataSource(params.data);
    const [table, { pairs, isReplaceable, listReplacedWords }] = [
      await data.loadTable(),
      await analyseMatchingVocabulary(data, params.set),
    ];
    const counts = countOccurrences(
      pairs.flatMap(({ first, second }) => [...first, ...second]).filter((word) => word.trim()),
    );
    const [allWords, tableKeys] = [[...counts.keys()], new Set(table.words.map((word) => foldScript(word)))];
    const sumCounts = (words: string[]) => words.reduce((sum, word) => sum + counts.get(word)!, 0);
    const describeBand = (label: string, words: string[]) => ({
      label,
      words: words.length,
      defined: words.filter(isReplaceable).length,
      percentOfText: convertToPercent(sumCounts(words) / sumCounts(allWords)),
    });
    return [
      describeBand("all words", allWords),
      describeBand(
        "not in the table",
        allWords.filter((word) => !tableKeys.has(foldScript(word))),
      ),
      ...params.counts.map((maxCount) =>
        describeBand(
          `count ≤ ${maxCount}`,
          allWords.filter((word) => counts.get(word)! <= maxCount),
        ),
      ),
      ...params.rates.map((rate) =>
        describeBand(`replaced at ${convertToPercent(rate)}%`, listReplacedWords(rate)),
      ),
    ];
  },
);
