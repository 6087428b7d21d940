import { XinciError } from "@xinci/io";

export interface TaggedSentence {
  words: readonly string[];
  /** One for each word. */
  tags: readonly string[];
}

/** A batch is padded to its longest sentence, so one far longer than this could exhaust the memory. */
export const MAX_SENTENCE_WORDS = 4096;
/** The CRF's cost is quadratic in the number of tags. */
export const MAX_TAGS = 1000;

const isStringArray = (value: unknown) =>
  Array.isArray(value) && value.every((item) => typeof item === "string");

/** `location` identifies the sentence in error messages. */
export function checkWords(words: readonly string[], location: string): void {
  if (!isStringArray(words))
    throw new XinciError(
      "INVALID_SENTENCE",
      `${location} is not an array of words. Segment the text first, with segment() of @xinci/text.`,
      { details: { location } },
    );
  if (words.length > MAX_SENTENCE_WORDS)
    throw new XinciError(
      "SENTENCE_TOO_LONG",
      `${location} has ${words.length} words, and the limit is ${MAX_SENTENCE_WORDS}. Split it into sentences.`,
      { details: { location, limit: MAX_SENTENCE_WORDS } },
    );
}

export function checkSentences(sentences: readonly TaggedSentence[], name: string): void {
  sentences.forEach(({ words, tags }, index) => {
    checkWords(words, `${name}[${index}].words`);
    if (!isStringArray(tags) || tags.length !== words.length)
      throw new XinciError(
        "INVALID_SENTENCE",
        `${name}[${index}] has ${words.length} words, so its tags must be an array of ${words.length} strings.`,
        { details: { location: `${name}[${index}]` } },
      );
  });
  if (sentences.every(({ words }) => words.length === 0))
    throw new XinciError("EMPTY_SPLIT", `${name} has no words. Give at least one tagged sentence.`, {
      details: { split: name },
    });
}
