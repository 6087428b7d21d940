import { segment } from "@xinci/text";

export interface TaggedSentence {
  words: string[];
  /** One for each word: BIO tags such as `B-PER`, or parts of speech. */
  tags: string[];
}

/** A substring of a sentence. One with a type is a complete entity. */
export interface Span {
  text: string;
  type?: string;
}

/** Full-width letters and digits, each of which the segmenter would make a separate word. */
const WIDE_ALPHANUMERIC = /[０-９Ａ-Ｚａ-ｚ]/g;

export function joinSpans(spans: readonly Span[]): string {
  return spans.map(({ text }) => text).join("");
}

/**
 * Segments a sentence with no knowledge of its entities, because boundaries aligned with them would leak
 * the labels. A word belongs to the first entity that covers at least half of it.
 */
export function tagWords(spans: readonly Span[]): TaggedSentence {
  const spanByOffset = spans.flatMap((span) => Array<Span>(span.text.length).fill(span));
  const sentence: TaggedSentence = { words: [], tags: [] };
  const narrowed = joinSpans(spans).replace(WIDE_ALPHANUMERIC, (wide) => wide.normalize("NFKC"));
  let end = 0;
  let previousEntity: Span | undefined;
  for (const word of segment(narrowed)) {
    const coveringSpans = spanByOffset.slice(end, (end += word.length));
    if (word.trim() === "") continue;
    const entity = coveringSpans.find(
      (span) => span.type && 2 * coveringSpans.filter((other) => other === span).length >= word.length,
    );
    sentence.words.push(word);
    sentence.tags.push(entity ? `${entity === previousEntity ? "I" : "B"}-${entity.type}` : "O");
    previousEntity = entity;
  }
  return sentence;
}
