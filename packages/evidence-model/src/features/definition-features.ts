import { splitSubwords } from "@xinci/lexicon";
import { TEXT_SPANS, type Candidate } from "../candidates/candidate.ts";
import type { CandidateRetriever, Evidence } from "../candidates/candidate-retriever.ts";

export const ENTRY_FEATURE_COUNT = 13;
export const TEXT_FEATURE_COUNT = TEXT_SPANS.length + 7;

const LATIN_LETTER = /[a-z]/i;

function computeCoverage(subwords: readonly string[], text: string): number {
  return subwords.filter((subword) => text.includes(subword)).length / (subwords.length || 1);
}

/** The definitions without the headword, whose occurrences do not show that the two agree. */
export function joinDefinitions({ entry }: Evidence): string {
  return entry.definitions.join("\n").replaceAll(entry.word, "\n");
}

/** Features of an entry and of the table that are the same for all of the entry's candidates. */
export function computeEntryFeatures(
  { entry, candidates }: Evidence,
  definitionText: string,
  { cosineScale, centredNorm, lexicon }: CandidateRetriever,
): number[] {
  const subwords = splitSubwords(entry.word);
  const definitionCentroid = candidates.find(({ text }) => text?.span === "definitions");
  return [
    computeCoverage(subwords, definitionText),
    computeCoverage(subwords.slice(0, 1), definitionText),
    computeCoverage(subwords.slice(-1), definitionText),
    subwords.filter((subword) => LATIN_LETTER.test(subword)).length / (subwords.length || 1),
    Number(!definitionCentroid),
    1 / (definitionCentroid?.wordCount ?? Infinity),
    Math.log1p(Math.min(definitionText.length, 200)) / 3,
    1 / (entry.definitions.length || Infinity),
    Number(definitionText.endsWith("。")),
    Math.log1p(Math.min(entry.examples?.length ?? 0, 32)) / 2,
    Math.log(8 * cosineScale),
    centredNorm,
    Math.log(Math.max(lexicon.common.length, 10_000) / 50_000) / 2,
  ];
}

/** Writes the features that relate `candidate` to the entry's texts to `output`, from `offset`. */
export function writeTextFeatures(
  { key, text, mention, isTerm }: Candidate,
  { definitionText, usageCount }: { definitionText: string; usageCount: number },
  output: Float32Array,
  offset: number,
): void {
  if (text) {
    output[offset + TEXT_SPANS.indexOf(text.span)] = 1;
    return;
  }
  offset += TEXT_SPANS.length;
  let matchCount = 0;
  for (let index = 0; index < key.length; index++) if (definitionText.includes(key[index])) matchCount++;
  output[offset++] = matchCount / (key.length || 1);
  output[offset++] = Number(matchCount > 0 && matchCount === key.length && definitionText.includes(key));
  output[offset++] = Number(!isTerm && LATIN_LETTER.test(key));
  if (!mention) return;
  output[offset++] = 1 / mention.headwordDistance;
  output[offset++] = Number(mention.headwordDistance === 2);
  output[offset++] = mention.isUsage ? Math.min(mention.count / usageCount, 1) : 0;
  output[offset] = Number(mention.isUsage && mention.count > 1);
}
