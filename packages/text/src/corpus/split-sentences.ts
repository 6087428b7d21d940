// An ASCII full stop is not a sentence boundary: in Chinese text it is mostly part of a number, an address or an abbreviation.
const SENTENCE = /[^。！？!?\r\n]*[。！？!?]+[”’」』）)》】]*|[^。！？!?\r\n]+/g;

/** A paragraph's sentences, trimmed, each with its final punctuation and the quotes or brackets that close it. */
export function splitSentences(paragraph: string): string[] {
  return (paragraph.match(SENTENCE) ?? []).map((sentence) => sentence.trim()).filter(Boolean);
}
