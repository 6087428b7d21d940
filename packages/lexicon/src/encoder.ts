import { foldScript, type GlossaryEntry } from "@xinci/text";
import type { Vocabulary } from "./vocabulary.ts";

/** The contribution of one table word, or of a centroid of table words, to a predicted vector. */
export interface Attribution {
  /**
   * "definition": a word of the definitions or usages. "substring": a word inside the headword. "kin": a similar word
   * that shares a character. "first", "last", "anywhere", "containing": the centroid of the words that have `text` as
   * a prefix, suffix, character or substring.
   */
  kind: string;
  text: string;
  /** The signed fraction of the total absolute weight. */
  weight: number;
}

export interface Prediction {
  /** A direction in the table's space, with any norm. */
  vector: Float32Array;
  /** The expected overlap@10, if the method estimates it. */
  confidence?: number;
  /** Returns the largest attributions in descending order of absolute weight, if the method computes them. */
  explain?(): Attribution[];
}

/**
 * A method bound to a table. It returns a prediction for each folded entry, or undefined if there is no evidence.
 * It never reads the table's vector of the entry's own word.
 */
export interface Encoder {
  (entries: readonly GlossaryEntry[], vocabulary: Vocabulary): Promise<(Prediction | undefined)[]>;
  /** True if the encoder reads other glossary terms from `vocabulary`, so that a second pass can improve a vector. */
  readsTerms?: boolean;
  /**
   * Returns a function that gives the final vector of a term, or undefined to keep the predicted one. It may depend
   * on the set of `terms` in the glossary, but not on their order.
   */
  createAdjuster?(terms: readonly Term[]): (term: Term) => Float32Array | undefined;
}

/** A glossary word and its predicted vector. */
export interface Term {
  readonly word: string;
  readonly vector: Float32Array;
}

/** Applies `foldScript` to the word and texts of an entry, and removes duplicate texts. */
export function foldEntry({ word, definitions, examples = [] }: GlossaryEntry): GlossaryEntry {
  const foldAll = (texts: string[]) => [...new Set(texts.map((text) => foldScript(text)))];
  return { word: foldScript(word), definitions: foldAll(definitions), examples: foldAll(examples) };
}
