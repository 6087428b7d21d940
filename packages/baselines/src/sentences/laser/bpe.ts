const END_OF_WORD = "</w>";
const CONTINUATION_MARKER = "@@";

/**
 * fastBPE's splitting of a word. `codes` lists the merges by priority, each as [left, right].
 * A subword for which `isKnown` is false is split again into the two that were merged.
 */
export function createBpeSplitter(
  codes: readonly (readonly string[])[],
  isKnown: (token: string) => boolean,
): (word: string) => string[] {
  const ranks = new Map(codes.map(([left, right], rank) => [`${left} ${right}`, rank]));
  const mergeSources = new Map(codes.map(([left, right]) => [left + right, [left, right]]));
  const splitUnknown = (subword: string): string[] => {
    const token = subword.endsWith(END_OF_WORD)
      ? subword.slice(0, -END_OF_WORD.length)
      : subword + CONTINUATION_MARKER;
    return isKnown(token) ? [token] : (mergeSources.get(subword)?.flatMap(splitUnknown) ?? [token]);
  };
  return (word) => {
    const subwords = [...word];
    subwords[subwords.length - 1] += END_OF_WORD;
    for (;;) {
      const pairRanks = subwords
        .slice(1)
        .map((right, index) => ranks.get(`${subwords[index]} ${right}`) ?? Infinity);
      const best = Math.min(...pairRanks);
      if (best === Infinity) return subwords.flatMap(splitUnknown);
      const [left, right] = codes[best];
      for (let index = 0; index < subwords.length - 1; index++) {
        if (subwords[index] === left && subwords[index + 1] === right)
          subwords.splice(index, 2, left + right);
      }
    }
  };
}
