import type { EncodedCorpus } from "../corpus/encode-corpus.ts";
import { getHanCharacters, getRadical, getStrokes } from "./strokes-and-radicals.ts";
import { buildNamedFeatures, type Features } from "./features.ts";

/** fastText's 3 to 6 suit alphabets. Most Chinese words have two characters, and each has a meaning. */
const CHARACTER_NGRAM_LENGTH = { shortest: 1, longest: 3 };
const STROKE_NGRAM_LENGTH = { shortest: 3, longest: 12 };

/** fastText's features. As there, < and > mark the word's ends, and neither is an n-gram alone. */
export function getCharacterNgrams(word: string): string[] {
  const marked = ["<", ...word, ">"];
  const ngrams = [];
  for (let start = 0; start < marked.length; start++) {
    for (let length = CHARACTER_NGRAM_LENGTH.shortest; length <= CHARACTER_NGRAM_LENGTH.longest; length++) {
      const isMarkerOnly = length === 1 && (start === 0 || start === marked.length - 1);
      if (isMarkerOnly || start + length > marked.length) continue;
      ngrams.push(`n-gram ${marked.slice(start, start + length).join("")}`);
    }
  }
  return ngrams;
}

export function buildCharacterNgramFeatures({ words }: EncodedCorpus): Features {
  return buildNamedFeatures(words, [(word) => [word, ...getCharacterNgrams(word)]]);
}

/** JWE's features: a list of characters and a list of their radicals. */
export function buildCharacterAndRadicalFeatures({ words }: EncodedCorpus): Features {
  return buildNamedFeatures(words, [
    (word) => getHanCharacters(word).map((character) => `character ${character}`),
    (word) =>
      getHanCharacters(word)
        .flatMap((character) => getRadical(character) ?? [])
        .map((radical) => `radical ${radical}`),
  ]);
}

/** The word's distinct stroke n-grams, each encoded as a number in base 6, which is below 2^32. */
export function getStrokeNgrams(word: string): Set<number> {
  const strokes = Array.from(getHanCharacters(word).map(getStrokes).join(""), Number);
  const ngrams = new Set<number>();
  for (let start = 0; start < strokes.length; start++) {
    const longest = Math.min(STROKE_NGRAM_LENGTH.longest, strokes.length - start);
    for (let length = 1, ngram = 0; length <= longest; length++) {
      ngram = 6 * ngram + strokes[start + length - 1];
      if (length >= STROKE_NGRAM_LENGTH.shortest) ngrams.add(ngram);
    }
  }
  return ngrams;
}

/** cw2vec's features. N-grams that occur in only one word would receive identical updates, so the word's row replaces them. */
export function buildStrokeNgramFeatures({ words }: EncodedCorpus): Features {
  const ngrams = new Map(words.map((word) => [word, Uint32Array.from(getStrokeNgrams(word))]));
  const allNgrams = new Uint32Array([...ngrams.values()].reduce((sum, { length }) => sum + length, 0));
  let offset = 0;
  for (const wordNgrams of ngrams.values()) {
    allNgrams.set(wordNgrams, offset);
    offset += wordNgrams.length;
  }
  const sharedNgramNames = new Map<number, string>();
  allNgrams.sort().forEach((ngram, i) => {
    if (ngram === allNgrams[i + 1] && ngram !== allNgrams[i - 1])
      sharedNgramNames.set(ngram, `strokes ${ngram.toString(6)}`);
  });
  return buildNamedFeatures(words, [
    (word) => [word, ...[...ngrams.get(word)!].flatMap((ngram) => sharedNgramNames.get(ngram) ?? [])],
  ]);
}
