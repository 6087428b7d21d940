import { hasLetter, type Token, type Vocabulary } from "@xinci/lexicon";
import type { GlossaryEntry } from "@xinci/text";
import type { Candidate, Mention } from "./candidate.ts";

const CLAUSE_ENDS = new Set(",.;:!?。");
const OPENING_QUOTES = new Set("「『“《〈");
const CLOSING_QUOTES = new Set("」』”》〉");

export interface MentionedWord extends Candidate {
  mention: Mention;
}

function computeHeadwordDistances(tokens: readonly Token[], headword: string): number[] {
  let distance = Infinity;
  const distances = tokens.map(({ key }) => (distance = key === headword ? 0 : distance + 1));
  for (let index = tokens.length - 2; index >= 0; index--)
    distances[index] = Math.min(distances[index], distances[index + 1] + 1);
  return distances;
}

/** Returns every occurrence of a vocabulary word in the definitions and usages of an entry, in text order. */
export function findMentions(
  { word, definitions, examples = [] }: GlossaryEntry,
  vocabulary: Vocabulary,
): MentionedWord[] {
  const occurrences: MentionedWord[] = [];
  [...definitions, ...examples].forEach((text, textIndex) => {
    const tokens = vocabulary.segment(text, word).filter(({ key }) => key.trim());
    const headwordDistances = computeHeadwordDistances(tokens, word);
    let [clauseIndex, isQuoted] = [0, false];
    tokens.forEach(({ key, known }, position) => {
      if (CLAUSE_ENDS.has(key)) clauseIndex++;
      isQuoted = OPENING_QUOTES.has(key) || (isQuoted && !CLOSING_QUOTES.has(key));
      if (!known || !hasLetter(key)) return;
      const next = tokens[position + 1]?.key ?? "。";
      const mention = {
        textIndex,
        isUsage: textIndex >= definitions.length,
        position,
        tokenCount: tokens.length,
        clauseIndex,
        endsClause: CLAUSE_ENDS.has(next),
        isQuoted,
        previous: tokens[position - 1]?.key ?? "",
        next,
        headwordDistance: headwordDistances[position],
        count: 1,
      };
      occurrences.push({ kind: "definition", key, order: 0, mention, ...known });
    });
  });
  return occurrences;
}

/** Keeps the first occurrence of each word, and sets its `order` and `mention.count`. */
export function mergeMentions(occurrences: readonly MentionedWord[]): MentionedWord[] {
  const words = new Map<string, MentionedWord>();
  for (const occurrence of occurrences) {
    const first = words.get(occurrence.key);
    if (first) first.mention.count++;
    else words.set(occurrence.key, Object.assign(occurrence, { order: words.size }));
  }
  return [...words.values()];
}
