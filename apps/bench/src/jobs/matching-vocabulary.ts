import { lowFrequencyWords } from "@xinci/eval-tasks/matching";
import { segment } from "@xinci/text";
import type { DataSource, MatchingSet } from "../data/data-source.ts";

/** Single characters are never replaced, because the methods use them as input. */
const REPLACEABLE_WORD = /^\p{Script=Han}{2,}$/u;

export async function loadDefinedWords(data: DataSource): Promise<Set<string>> {
  const entries = (await data.loadDictionaries()).flat();
  return new Set(entries.filter(({ definitions }) => definitions.length > 0).map(({ word }) => word));
}

/** Segments a matching set and determines which words each rate replaces. It reads all pairs, whatever the sample size. */
export async function analyseMatchingVocabulary(data: DataSource, name: MatchingSet) {
  const [table, definedWords, { train, dev, test }] = await Promise.all([
    data.loadTable(),
    loadDefinedWords(data),
    data.loadQuestionPairs(name),
  ]);
  const segmentations = new Map<string, string[]>();
  const segmentText = (text: string) => segmentations.getOrInsertComputed(text, () => segment(text));
  const pairs = [...train, ...dev, ...test].map(({ first, second, label }) => ({
    first: segmentText(first),
    second: segmentText(second),
    label,
  }));
  const isReplaceable = (word: string) => definedWords.has(word) && REPLACEABLE_WORD.test(word);
  return {
    pairs,
    isReplaceable,
    listReplacedWords: (rate: number) =>
      lowFrequencyWords(pairs, { rate, table, eligible: isReplaceable }).words,
  };
}
