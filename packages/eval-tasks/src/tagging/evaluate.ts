import { countOccurrences } from "@xinci/lexicon";
import { accuracy } from "../metrics/labels.ts";
import { createVectorLookup } from "../table-lookups.ts";
import { findEntities, scoreEntities, type EntityScore } from "./entities.ts";
import { checkSentences, type TaggedSentence } from "./sentences.ts";
import type { TaggerOptions } from "./stage.ts";
import { Tagger } from "./tagger.ts";

export interface TaggingTask extends TaggerOptions {
  test: readonly TaggedSentence[];
}

export interface NerResult extends EntityScore {
  byType: Record<string, EntityScore>;
  /** The F1 of giving each word its most frequent tag in training. */
  baselineF1: number;
  /** The predicted tags of each test sentence. */
  predictions: string[][];
}

export interface PosScore {
  accuracy: number;
  /** Absent if the test sentences have no out-of-vocabulary (OOV) word. */
  newWordAccuracy?: number;
}

export interface PosResult extends PosScore {
  /** The number of occurrences of OOV words in the test sentences. */
  newWordCount: number;
  /** The scores of giving each word its most frequent tag in training; all OOV words count as one word. */
  baseline: PosScore;
  /** The predicted tags of each test sentence. */
  predictions: string[][];
}

function findMostFrequent(tags: readonly string[]): string {
  return [...countOccurrences(tags)].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}

/** Tags the test set with a trained tagger and with the most-frequent-tag baseline, which treats OOV words as one. */
async function tagTestSet(task: TaggingTask, isOov: (word: string) => boolean) {
  checkSentences(task.test, "test");
  const tagger = await Tagger.train(task);
  const getBaselineKey = (word: string) => (isOov(word) ? undefined : word);
  const tagsByWord = new Map<string | undefined, string[]>();
  for (const { words, tags } of task.train) {
    words.map(getBaselineKey).forEach((key, index) => tagsByWord.getOrInsert(key, []).push(tags[index]));
  }
  const majorityTags = new Map([...tagsByWord].map(([key, tags]) => [key, findMostFrequent(tags)]));
  const defaultTag = findMostFrequent([...tagsByWord.values()].flat());
  return {
    truth: task.test.map(({ tags }) => tags),
    predicted: await tagger.tag(task.test.map(({ words }) => words)),
    baselineTags: task.test.map(({ words }) =>
      words.map((word) => majorityTags.get(getBaselineKey(word)) ?? defaultTag),
    ),
  };
}

/** Trains a BiLSTM-CRF, and scores the entities that it finds in the test sentences. */
export async function evaluateNer(task: TaggingTask): Promise<NerResult> {
  // Validates the tags before training.
  for (const { tags } of [...task.train, ...task.test]) findEntities(tags);
  const { truth, predicted, baselineTags } = await tagTestSet(task, () => false);
  return {
    ...scoreEntities(truth, predicted),
    baselineF1: scoreEntities(truth, baselineTags).f1,
    predictions: predicted,
  };
}

/** Trains a BiLSTM with a softmax, and scores its tags. `newWords` defaults to the words that the table lacks. */
export async function evaluatePos(task: TaggingTask & { newWords?: Iterable<string> }): Promise<PosResult> {
  const newWords = task.newWords && new Set(task.newWords);
  const findVector = createVectorLookup(task.table);
  const isOov = (word: string) => (newWords ? newWords.has(word) : !findVector(word));
  const { truth, predicted, baselineTags } = await tagTestSet(
    { ...task, decoder: task.decoder ?? "softmax" },
    isOov,
  );
  const isOovToken = task.test.flatMap(({ words }) => words.map(isOov));
  const selectOovTags = (sequences: readonly (readonly string[])[]) =>
    sequences.flat().filter((_, index) => isOovToken[index]);
  const newWordCount = isOovToken.filter(Boolean).length;
  const computeScore = (tags: string[][]): PosScore => ({
    accuracy: accuracy(truth.flat(), tags.flat()),
    newWordAccuracy: newWordCount > 0 ? accuracy(selectOovTags(truth), selectOovTags(tags)) : undefined,
  });
  return {
    ...computeScore(predicted),
    newWordCount,
    baseline: computeScore(baselineTags),
    predictions: predicted,
  };
}
