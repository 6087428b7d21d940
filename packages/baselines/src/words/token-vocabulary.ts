import { countOccurrences } from "@xinci/lexicon";

/** The id of every token that has no embedding. */
export const UNKNOWN_ID = 0;

export function indexTokens(tokens: readonly string[]): Map<string, number> {
  return new Map(tokens.map((token, index) => [token, index + 1]));
}

/** Up to `limit` tokens that occur more than once, by descending frequency. */
export function selectFrequentTokens(tokens: Iterable<string>, limit: number): string[] {
  return [...countOccurrences(tokens)]
    .filter(([, count]) => count > 1)
    .sort((a, b) => b[1] - a[1])
    .slice(0, limit)
    .map(([token]) => token);
}
