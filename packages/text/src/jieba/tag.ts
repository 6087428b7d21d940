import { loadDictionaryTrie } from "./dictionary-trie.ts";
import { segment } from "./segment.ts";

export interface TaggedWord {
  word: string;
  /** One of jieba's part-of-speech tags, such as `n`, `v`, or `x` for punctuation and unknown words. */
  tag: string;
}

/** The tag given to an out-of-vocabulary term, since most terms are nouns. */
export const DEFAULT_TERM_TAG = "n";

/** Segments a text as `segment` does, and tags each token. Every occurrence of `keep` is one token. */
export function tag(text: string, { keep }: { keep?: string } = {}): TaggedWord[] {
  if (!keep) return segment(text).map((word) => ({ word, tag: findTag(word) }));
  return text
    .split(keep)
    .flatMap((part, index) =>
      index === 0 ? tag(part) : [{ word: keep, tag: DEFAULT_TERM_TAG }, ...tag(part)],
    );
}

/** cppjieba tags an unknown ASCII token by its first half: `m` if that has only digits, otherwise `eng`. */
function findTag(word: string): string {
  const dictionaryTag = loadDictionaryTrie().findTag(word);
  if (dictionaryTag) return dictionaryTag;
  if (word.length === 1 || word.charCodeAt(0) >= 0x80) return "x";
  return /\D/.test(word.slice(0, word.length >> 1)) ? "eng" : "m";
}
