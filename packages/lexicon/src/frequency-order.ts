const SAMPLE_SIZE = 2000;
const MIN_SHARED_WORDS = 50;
/** Tables sorted by corpus frequency have a much higher rank correlation; shuffled and alphabetical ones have about 0. */
const MIN_CORRELATION = 0.25;

/** Statistics and searches for related words use this many of the most frequent words. */
export const MAX_FREQUENT_WORDS = 200_000;

/** Spearman's ρ between the indices of `values` and its elements, which must be distinct. */
function computeRankCorrelation(values: number[]): number {
  const positions = [...values.keys()].sort((a, b) => values[a] - values[b]);
  const squares = positions.reduce((total, position, rank) => total + (position - rank) ** 2, 0);
  return 1 - (6 * squares) / (values.length * (values.length ** 2 - 1));
}

/**
 * Returns the rows in descending order of estimated frequency, or undefined if the table's order already correlates
 * with `frequentWords`. Words missing from `frequentWords` come last: those in the first `MAX_FREQUENT_WORDS` rows by
 * length, then the others in table order, so that a subset of a table is ordered as the full table is.
 */
export function reorderByFrequency(
  keys: readonly string[],
  frequentWords: readonly string[],
  findRow: (word: string) => number,
): number[] | undefined {
  // The stride grows with the rank, because corpora agree far better on frequent words than on rare ones.
  const sample = new Set<number>();
  for (let rank = 0; rank < frequentWords.length; rank += 1 + Math.floor((rank * 10) / SAMPLE_SIZE)) {
    sample.add(findRow(frequentWords[rank]));
  }
  sample.delete(-1);
  if (sample.size < MIN_SHARED_WORDS || computeRankCorrelation([...sample]) >= MIN_CORRELATION)
    return undefined;

  const listed = new Set(frequentWords.map(findRow));
  listed.delete(-1);
  const others = [...keys.keys()].filter((row) => !listed.has(row));
  const head = others.filter((row) => row < MAX_FREQUENT_WORDS);
  head.sort((a, b) => keys[a].length - keys[b].length || (keys[a] < keys[b] ? -1 : 1));
  return [...listed, ...head, ...others.slice(head.length)];
}
