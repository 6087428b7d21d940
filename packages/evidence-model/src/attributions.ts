import type { Attribution } from "@xinci/lexicon";
import type { Candidate } from "./candidates/candidate.ts";

const ATTRIBUTION_COUNT = 10;

const compareByMagnitude = (a: Attribution, b: Attribution): number =>
  Math.abs(b.weight) - Math.abs(a.weight);

/**
 * Returns the largest attributions, as fractions of the total absolute weight. The weight of a text centroid is divided
 * among its words. A word that is a candidate of several kinds is listed once, under the kind with the most weight.
 */
export function computeTopAttributions(
  candidates: readonly Candidate[],
  weights: Float32Array,
): Attribution[] {
  const contributions = candidates.flatMap(({ kind, key, wordCount, text, norm }, index) => {
    if (kind === "rare") return [];
    if (!text) return [{ id: wordCount ? `${kind} ${key}` : key, kind, text: key, weight: weights[index] }];
    return text.words.map((word) => ({
      id: word.key,
      kind,
      text: word.key,
      weight: (weights[index] * word.weight) / norm,
    }));
  });
  const merged = new Map<string, Attribution>();
  for (const { id, kind, text, weight } of contributions.sort(compareByMagnitude))
    merged.getOrInsert(id, { kind, text, weight: 0 }).weight += weight;
  const sorted = [...merged.values()].sort(compareByMagnitude);
  const total = sorted.reduce((sum, { weight }) => sum + Math.abs(weight), 0) || 1;
  return sorted.slice(0, ATTRIBUTION_COUNT).map((item) => ({ ...item, weight: item.weight / total }));
}
