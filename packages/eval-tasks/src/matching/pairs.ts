import { XinciError } from "@xinci/io";
import { segment } from "@xinci/text";

/** A text, or its words if it is already segmented. */
export type Sentence = string | readonly string[];

export interface LabelledPair {
  first: Sentence;
  second: Sentence;
  /** 1 if the two mean the same, else 0. */
  label: number;
}

export type Unit = "word" | "character";

export interface TokenizedPair<Token = string> {
  first: Token[];
  second: Token[];
  label: number;
}

const isSentence = (value: unknown) =>
  typeof value === "string" || (Array.isArray(value) && value.every((word) => typeof word === "string"));

function tokenizeSentence(sentence: Sentence, unit: Unit): string[] {
  const words = typeof sentence !== "string" ? sentence : unit === "word" ? segment(sentence) : [sentence];
  return (unit === "word" ? words : [...words.join("")]).filter((token) => token.trim() !== "");
}

/** Validates and tokenizes the pairs, dropping white space. `name` identifies them in error messages. */
export function tokenizePairs(pairs: readonly LabelledPair[], unit: Unit, name: string): TokenizedPair[] {
  if (pairs.length === 0)
    throw new XinciError("EMPTY_SPLIT", `${name} is empty. Give at least one pair.`, {
      details: { split: name },
    });
  // A sentence often occurs in many pairs.
  const cache = new Map<Sentence, string[]>();
  const tokenizeCached = (sentence: Sentence) =>
    cache.getOrInsertComputed(sentence, () => tokenizeSentence(sentence, unit));
  return pairs.map(({ first, second, label }, index) => {
    if (!isSentence(first) || !isSentence(second))
      throw new XinciError(
        "INVALID_PAIR",
        `${name}[${index}] needs "first" and "second", each a text or an array of words.`,
        { details: { location: `${name}[${index}]` } },
      );
    if (label !== 0 && label !== 1)
      throw new XinciError(
        "INVALID_PAIR",
        `${name}[${index}] has the label ${JSON.stringify(label)}. Use the number 1 for a match and 0 otherwise.`,
        { details: { location: `${name}[${index}]` } },
      );
    return { first: tokenizeCached(first), second: tokenizeCached(second), label };
  });
}

export function listTokens<Token>(pairs: readonly TokenizedPair<Token>[]): Token[] {
  return pairs.flatMap(({ first, second }) => [...first, ...second]);
}
