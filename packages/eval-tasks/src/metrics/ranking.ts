import { checkEqualLengths, computeMean } from "./statistics.ts";

/** Spearman's ρ, with tied values sharing their mean rank. NaN if either list is constant. */
export function spearman(a: readonly number[], b: readonly number[]): number {
  checkEqualLengths(a, b);
  const [x, y] = [computeCentredRanks(a), computeCentredRanks(b)];
  const computeCovariance = (p: number[], q: number[]) =>
    computeMean(p.map((value, index) => value * q[index]));
  return computeCovariance(x, y) / Math.sqrt(computeCovariance(x, x) * computeCovariance(y, y));
}

/** NDCG@k with linear gains: the DCG of `returnedGains`, divided by that of `allGains` in the ideal order. */
export function ndcg(returnedGains: readonly number[], allGains: readonly number[], k: number): number {
  const computeDcg = (gains: readonly number[]) =>
    gains.slice(0, k).reduce((total, gain, index) => total + gain / Math.log2(index + 2), 0);
  return computeDcg(returnedGains) / computeDcg(allGains.toSorted((a, b) => b - a)) || 0;
}

function computeCentredRanks(values: readonly number[]): number[] {
  const [first, last] = [new Map<number, number>(), new Map<number, number>()];
  values
    .toSorted((a, b) => a - b)
    .forEach((value, rank) => {
      if (!first.has(value)) first.set(value, rank);
      last.set(value, rank);
    });
  return values.map((value) => (first.get(value)! + last.get(value)! - (values.length - 1)) / 2);
}
