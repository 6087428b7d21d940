import { collectTexts } from "@xinci/aggregator";
import type { TableFrame } from "@xinci/core";
import { hasLetter, computeMeanVector, type VocabularyEntry, type Vocabulary } from "@xinci/lexicon";
import type { GlossaryEntry } from "@xinci/text";

export type ContextWord = VocabularyEntry & { key: string };

/** The known words of an entry's texts, with repeats, without punctuation and without the word itself. */
export function getContextWords(entry: GlossaryEntry, vocabulary: Vocabulary): ContextWord[] {
  return collectTexts(entry).flatMap(({ word, text }) =>
    vocabulary
      .segment(text, word)
      .flatMap(({ key, known }) => (known && hasLetter(key) ? [{ key, ...known }] : [])),
  );
}

export function computeContextMean(
  entry: GlossaryEntry,
  vocabulary: Vocabulary,
  normalizer: TableFrame,
): Float32Array | undefined {
  const context = getContextWords(entry, vocabulary);
  return context.length > 0
    ? computeMeanVector(context.map(({ vector }) => normalizer.transform(vector)))
    : undefined;
}
