import { nextRandomBits } from "./random";
import { getInputRow, getItem, getOutputRow, setItem, prefetchRow } from "./matrix";
import { batch, keepProbabilities } from "./settings";

/** The batch holds `length` numbers: words, with -1 after each sentence. */
export function forEachSentence(length: u32, visit: (words: u32, count: i32) => void): void {
  for (let start: u32 = 0, end: u32 = 0; end < length; end++) {
    if (i32(getItem(batch, end)) >= 0) continue;
    visit(batch + 4 * start, end - start);
    start = end + 1;
  }
}

export function isKeptBySubsampling(word: u32): bool {
  return u32(inline.always(nextRandomBits())) <= getItem(keepProbabilities, word);
}

/** Drops frequent words at random, in place, prefetches the rows of the remaining words, and returns their count. */
export function subsampleSentence(words: u32, count: i32): i32 {
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const word = getItem(words, i);
    setItem(words, kept, word);
    kept += i32(inline.always(isKeptBySubsampling(word)));
  }
  for (let i = 0; i < kept; i++) {
    inline.always(prefetchRow(getInputRow(getItem(words, i))));
    inline.always(prefetchRow(getOutputRow(getItem(words, i))));
  }
  return kept;
}
