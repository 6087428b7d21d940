import type { VocabularyEntry } from "@xinci/lexicon";

/**
 * The order is that of a one-hot feature, and the names are those of `Attribution.kind`. "first", "last", "anywhere"
 * and "containing" are subword centroids, "kin" is a lexical neighbour, and "rare" is the centroid of the rarest words.
 */
export const CANDIDATE_KINDS = [
  "definition",
  "substring",
  "first",
  "last",
  "anywhere",
  "containing",
  "kin",
  "rare",
] as const;

/** The spans of an entry's texts that have a centroid. The order is that of a one-hot feature. */
export const TEXT_SPANS = ["definitions", "firstClause", "narrowWindow", "wideWindow", "usages"] as const;

/** An occurrence of a word in an entry's texts. */
export interface Mention {
  /** The index of the text. Usages follow definitions. */
  textIndex: number;
  isUsage: boolean;
  position: number;
  /** The number of tokens in the text. */
  tokenCount: number;
  clauseIndex: number;
  endsClause: boolean;
  isQuoted: boolean;
  previous: string;
  next: string;
  /** The number of tokens to the nearest occurrence of the headword in the text, or Infinity. */
  headwordDistance: number;
  /** The number of occurrences of the word. */
  count: number;
}

/** A vector that the network can add to its prediction. */
export interface Candidate extends VocabularyEntry {
  kind: (typeof CANDIDATE_KINDS)[number];
  /** The word; for a subword centroid, the subword. */
  key: string;
  /** The index among the candidates of its kind. */
  order: number;
  /** For a centroid, the number of words in it. */
  wordCount?: number;
  /** For the centroid of a text span, the span and the weighted words in it. */
  text?: { span: (typeof TEXT_SPANS)[number]; words: readonly WeightedWord[] };
  mention?: Mention;
  /** For a word, the result of `compareCharacters`. */
  characterFeatures?: number[];
}

export interface WeightedWord extends VocabularyEntry {
  key: string;
  weight: number;
}

/** The smooth inverse frequency (SIF) weight of a word, with its probability estimated from `rank`. */
export function computeSifWeight({ rank }: VocabularyEntry): number {
  return rank / (rank + 500);
}
