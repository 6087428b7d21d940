import { countOccurrences } from "@xinci/lexicon";
import type { TokenizedPair } from "./pairs.ts";

/** The cosine between a pair's TF-IDF vectors. The IDF is smoothed as scikit-learn's is: ln((1 + n) / (1 + df)) + 1. */
export function fitTfIdfCosine(train: readonly TokenizedPair[]): (pair: TokenizedPair) => number {
  const documents = train.flatMap(({ first, second }) => [first, second]);
  const frequencies = countOccurrences(documents.flatMap((tokens) => [...new Set(tokens)]));
  const computeIdf = (token: string) =>
    Math.log((1 + documents.length) / (1 + (frequencies.get(token) ?? 0))) + 1;
  const computeTfIdf = (tokens: string[]) =>
    new Map([...countOccurrences(tokens)].map(([token, count]) => [token, count * computeIdf(token)]));
  const computeDot = (a: Map<string, number>, b: Map<string, number>) =>
    [...a].reduce((total, [token, weight]) => total + weight * (b.get(token) ?? 0), 0);
  return ({ first, second }) => {
    const [a, b] = [computeTfIdf(first), computeTfIdf(second)];
    return computeDot(a, b) / Math.sqrt(computeDot(a, a) * computeDot(b, b)) || 0;
  };
}

/** Predicts a match if the cosine exceeds the threshold with the best training accuracy. */
export function fitTfIdfMatcher(train: readonly TokenizedPair[]): (pair: TokenizedPair) => number {
  const computePairCosine = fitTfIdfCosine(train);
  const ranked = train
    .map((pair) => ({ cosine: computePairCosine(pair), label: pair.label }))
    .sort((a, b) => a.cosine - b.cosine);
  let [threshold, gain, bestGain] = [-1, 0, 0];
  ranked.forEach(({ cosine, label }, index) => {
    gain += label === 0 ? 1 : -1;
    const next = ranked[index + 1]?.cosine ?? Infinity;
    if (next > cosine && gain > bestGain) [threshold, bestGain] = [(cosine + next) / 2, gain];
  });
  return (pair) => Number(computePairCosine(pair) > threshold);
}
