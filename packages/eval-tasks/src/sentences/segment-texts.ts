import { mapSplits, type LabelledText, type Splits } from "@xinci/datasets";
import { hasLetter } from "@xinci/lexicon";
import { segment } from "@xinci/text";

export interface LabelledWords {
  words: string[];
  label: string;
}

/** An upper bound: a word averages under three characters, punctuation and numbers included. */
const CHARACTERS_PER_WORD = 5;

/** Each text's first words, without spaces, punctuation and numbers. */
export function segmentTexts(
  texts: Splits<LabelledText>,
  { maxWords = 100 }: { maxWords?: number } = {},
): Splits<LabelledWords> {
  return mapSplits(texts, (split) =>
    split.map(({ text, label }) => ({
      words: segment(text.slice(0, maxWords * CHARACTERS_PER_WORD))
        .filter(hasLetter)
        .slice(0, maxWords),
      label,
    })),
  );
}

/** The distinct words of all three splits, for `chooseNewWords`. */
export function vocabularyOf({ train, dev, test }: Splits<{ words: readonly string[] }>): Set<string> {
  return new Set([...train, ...dev, ...test].flatMap(({ words }) => words));
}
