import type { Vocabulary } from "@xinci/lexicon";
import type { GlossaryEntry } from "@xinci/text";
import { computeWeightedSum } from "@xinci/vectors";
import type { EvidenceSettings } from "../settings.ts";
import { computeSifWeight, type Candidate, type TEXT_SPANS } from "./candidate.ts";
import { findMentions, mergeMentions, type MentionedWord } from "./find-mentions.ts";

/** Distances from the headword, in tokens. */
const NARROW_WINDOW = 2;
const WIDE_WINDOW = 6;

export interface TextCandidates {
  /** Every distinct word of the definitions, in descending order of salience. */
  definitionWords: MentionedWord[];
  /** The `usageWords` most salient words of the usages. */
  usageWords: MentionedWord[];
  centroids: Candidate[];
}

/** Decreases with the position, because a long definition gives the genus and the main attributes first. */
function computeSalience(word: MentionedWord): number {
  const { position, textIndex, isUsage, count } = word.mention;
  return (computeSifWeight(word) * Math.sqrt(count)) / (1 + position / 30 + textIndex / 10 + Number(isUsage));
}

function sortBySalience(words: MentionedWord[]): MentionedWord[] {
  return words.sort((a, b) => computeSalience(b) - computeSalience(a));
}

function createCentroid(
  span: (typeof TEXT_SPANS)[number],
  mentions: readonly MentionedWord[],
  getWeight: (word: MentionedWord) => number,
): Candidate[] {
  if (mentions.length === 0) return [];
  const words = mentions.map((word) => {
    const { key, vector, norm, rank } = word;
    return { key, vector, norm, rank, weight: getWeight(word) };
  });
  const vector = computeWeightedSum(
    { count: words.length, dimension: words[0].vector.length },
    (index) => words[index].vector,
    (index) => words[index].weight / words[index].norm,
  );
  const norm = words.reduce((sum, { weight }) => sum + weight, 0);
  return [
    {
      kind: "definition",
      key: "",
      order: 0,
      wordCount: words.length,
      text: { span, words },
      vector,
      norm,
      rank: 1,
    },
  ];
}

function selectUsageWords(occurrences: readonly MentionedWord[], count: number): MentionedWord[] {
  const scores = new Map<string, number>();
  for (const word of occurrences) {
    const proximity = 1 / Math.sqrt(Math.min(word.mention.headwordDistance, 4 * WIDE_WINDOW));
    scores.set(word.key, (scores.get(word.key) ?? 0) + computeSifWeight(word) ** 4 * proximity);
  }
  const nearestFirst = occurrences.toSorted(
    (a, b) => a.mention.headwordDistance - b.mention.headwordDistance || 0,
  );
  return mergeMentions(nearestFirst)
    .sort((a, b) => scores.get(b.key)! - scores.get(a.key)!)
    .slice(0, count)
    .map((word, order) => Object.assign(word, { order }));
}

/** Returns the candidates that come from the definitions and usages of `entry`. */
export function findTextCandidates(
  entry: GlossaryEntry,
  vocabulary: Vocabulary,
  { usageWords }: EvidenceSettings,
): TextCandidates {
  const occurrences = findMentions(entry, vocabulary);
  // Format 1 treats usages as further definitions, and has no text centroids.
  if (!usageWords)
    return { definitionWords: sortBySalience(mergeMentions(occurrences)), usageWords: [], centroids: [] };

  const inUsages = occurrences.filter(({ mention }) => mention.isUsage);
  const inDefinitions = mergeMentions(occurrences.filter(({ mention }) => !mention.isUsage));
  const [first] = inDefinitions;
  const inFirstClause = inDefinitions.filter(
    ({ mention }) =>
      mention.textIndex === first.mention.textIndex && mention.clauseIndex === first.mention.clauseIndex,
  );
  const selectWindow = (size: number) => inUsages.filter(({ mention }) => mention.headwordDistance <= size);
  return {
    centroids: [
      ...createCentroid("definitions", inDefinitions, computeSalience),
      ...createCentroid("firstClause", inFirstClause, computeSifWeight),
      ...createCentroid("narrowWindow", selectWindow(NARROW_WINDOW), computeSifWeight),
      ...createCentroid("wideWindow", selectWindow(WIDE_WINDOW), computeSifWeight),
      ...createCentroid("usages", inUsages, computeSifWeight),
    ],
    definitionWords: sortBySalience(inDefinitions),
    usageWords: selectUsageWords(inUsages, usageWords),
  };
}
