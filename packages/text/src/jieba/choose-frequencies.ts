import { MIN_FREQUENCY } from "./dictionary.ts";

/** Covers the differences between the dictionaries of jieba's implementations, and the growth of the total. */
const SAFETY_FACTOR = 2;
/** A word with at least this frequency is likely to occur next to an added word. */
const MIN_NEIGHBOUR_FREQUENCY = 500;
const MAX_NEIGHBOUR_LENGTH = 2;
/** Above this frequency, an added word would split the common words that it overlaps. */
const MAX_OVERLAP_FREQUENCY = 2000;
/** Python jieba adds each user frequency to its total, which lowers the probability of every other word. */
const MAX_FRACTION_OF_TOTAL = 0.02;

/**
 * jieba selects the path with the largest product of frequency / total. This returns a frequency for each
 * word at which it outscores its own substrings and, within `MAX_FRACTION_OF_TOTAL`, the words that overlap
 * its boundaries. The words are added to `dictionary`.
 */
export function chooseFrequencies(words: string[], dictionary: Map<string, number>): Map<string, number> {
  const total = dictionary.values().reduce((sum, frequency) => sum + frequency, 0);
  const { prefixRatios, suffixRatios } = computeOverlapRatios(dictionary);

  // Shorter words come first, because they may be substrings of longer ones.
  const ranges = words
    .toSorted((a, b) => a.length - b.length)
    .map((word) => {
      const { forward, backward } = computePathProbabilities(word, dictionary, total);
      let overlap = 0;
      for (let offset = 1; offset < word.length; offset++) {
        const left = (prefixRatios.get(word.slice(0, offset)) ?? 0) * backward[offset];
        const right = (suffixRatios.get(word.slice(offset)) ?? 0) * forward[offset];
        overlap = Math.max(overlap, left, right);
      }
      const currentFrequency = dictionary.get(word) ?? 0;
      const splitFrequency = Math.round(forward[word.length] * total);
      const minimum = Math.max(
        currentFrequency,
        splitFrequency > currentFrequency ? SAFETY_FACTOR * (splitFrequency + 1) : MIN_FREQUENCY + 1,
      );
      const target = Math.max(
        minimum,
        Math.min(MAX_OVERLAP_FREQUENCY, Math.ceil(SAFETY_FACTOR * overlap * total)),
      );
      dictionary.set(word, target);
      return { word, minimum, target };
    });

  let maxIncrease = MAX_OVERLAP_FREQUENCY;
  const sumIncreases = (): number =>
    ranges.reduce((sum, { minimum, target }) => sum + Math.min(maxIncrease, target - minimum), 0);
  while (sumIncreases() > MAX_FRACTION_OF_TOTAL * total) maxIncrease = Math.floor(maxIncrease / 2);
  return new Map(ranges.map(({ word, minimum, target }) => [word, Math.min(target, minimum + maxIncrease)]));
}

/**
 * For each string that may be a prefix (or suffix) of an added word: the largest ratio of the frequency of
 * the word that it forms with a left (or right) neighbour to the frequency of that neighbour.
 */
function computeOverlapRatios(
  dictionary: Map<string, number>,
): Record<"prefixRatios" | "suffixRatios", Map<string, number>> {
  const prefixRatios = new Map<string, number>();
  const suffixRatios = new Map<string, number>();
  function updateRatio(
    ratios: Map<string, number>,
    neighbour: string,
    affix: string,
    frequency: number,
  ): void {
    const neighbourFrequency = dictionary.get(neighbour) ?? 0;
    if (neighbourFrequency < MIN_NEIGHBOUR_FREQUENCY) return;
    ratios.set(affix, Math.max(frequency / neighbourFrequency, ratios.get(affix) ?? 0));
  }
  dictionary.forEach((frequency, word) => {
    for (let length = 1; length <= MAX_NEIGHBOUR_LENGTH && length < word.length; length++) {
      updateRatio(prefixRatios, word.slice(0, length), word.slice(length), frequency);
      updateRatio(suffixRatios, word.slice(-length), word.slice(0, -length), frequency);
    }
  });
  return { prefixRatios, suffixRatios };
}

/** The probability of the best segmentation of `word` up to each offset (`forward`) and from it (`backward`). */
function computePathProbabilities(
  word: string,
  dictionary: Map<string, number>,
  total: number,
): Record<"forward" | "backward", number[]> {
  const n = word.length;
  const getProbability = (start: number, end: number): number =>
    (dictionary.get(word.slice(start, end)) ?? (end - start === 1 ? MIN_FREQUENCY : 0)) / total;
  const forward = Array.from({ length: n + 1 }, (_, offset): number => (offset === 0 ? 1 : 0));
  const backward = forward.toReversed();
  for (let length = 1; length <= n; length++) {
    for (let offset = 0; offset < length; offset++) {
      forward[length] = Math.max(forward[length], forward[offset] * getProbability(offset, length));
      backward[n - length] = Math.max(
        backward[n - length],
        backward[n - offset] * getProbability(n - length, n - offset),
      );
    }
  }
  return { forward, backward };
}
