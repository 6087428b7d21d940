import { dot, splitSubwords } from "@xinci/lexicon";
import { crossProducts } from "@xinci/vectors";
import type { CharacterCentroid, SubwordCentroids } from "../candidates/subword-centroids.ts";
import { COSINE_SCALES_PER_UNIT } from "../network.ts";

export const CHARACTER_FEATURE_COUNT = 8;
/** Chinese compounds are head-final, so a longer word is represented by its last subwords. */
const MAX_SUBWORDS = 8;

interface ComparisonContext {
  centroids: SubwordCentroids;
  /** The headword's row, or -1. */
  excludedRow: number;
  /** The centred unit vector of the entry's texts. */
  textDirection: Float32Array;
  cosineScale: number;
}

const replaceEmptyMaximum = (maximum: number): number => (maximum === -Infinity ? 0 : maximum);
const computeInverseFrequency = (wordCount: number): number => 1 - Math.log1p(wordCount) / 9;

/**
 * Computes features that compare the characters of each of `keys` with the headword's `subwords`: the inverse
 * frequency of the shared and the missing characters, their similarity to the definition, and the similarity of the
 * characters that differ. For example, 河岸 is good evidence for 江岸 because 河 is similar to 江.
 */
export function compareCharacters(
  keys: readonly string[],
  subwords: readonly string[],
  { centroids, excludedRow, textDirection, cosineScale }: ComparisonContext,
): number[][] {
  const cosineUnit = cosineScale * COSINE_SCALES_PER_UNIT;
  const headwordCharacters = [...new Set(subwords)].slice(-MAX_SUBWORDS).map((subword) => {
    const { wordCount, direction } = centroids.getCharacterCentroid(subword, excludedRow);
    const relevance = dot(direction, textDirection) / cosineUnit;
    return { subword, direction, inverseFrequency: computeInverseFrequency(wordCount), relevance };
  });
  const otherCharacters: CharacterCentroid[] = [];
  const ranges = keys.map((key) => {
    const keySubwords = splitSubwords(key);
    const start = otherCharacters.length;
    for (const subword of keySubwords)
      if (!subwords.includes(subword)) otherCharacters.push(centroids.getCharacterCentroid(subword));
    const end = otherCharacters.length;
    return { keySubwords, start: Math.max(start, end - MAX_SUBWORDS), end };
  });
  const cosines = crossProducts(
    headwordCharacters.map(({ direction }) => direction),
    otherCharacters.map(({ direction }) => direction),
  );

  return ranges.map(({ keySubwords, start, end }) => {
    let [sharedInverseFrequency, sharedRelevance] = [-Infinity, -Infinity];
    let [missingInverseFrequency, missingRelevance, maxSimilarity] = [-Infinity, -Infinity, -Infinity];
    let [missingCount, similaritySum, otherInverseFrequency] = [0, 0, -Infinity];
    for (let position = 0; position < headwordCharacters.length; position++) {
      const { subword, inverseFrequency, relevance } = headwordCharacters[position];
      if (keySubwords.includes(subword)) {
        sharedInverseFrequency = Math.max(sharedInverseFrequency, inverseFrequency);
        sharedRelevance = Math.max(sharedRelevance, relevance);
        continue;
      }
      let similarity = -Infinity;
      for (let index = start; index < end; index++)
        similarity = Math.max(similarity, cosines[position][index] / cosineUnit);
      missingInverseFrequency = Math.max(missingInverseFrequency, inverseFrequency);
      missingRelevance = Math.max(missingRelevance, relevance);
      maxSimilarity = Math.max(maxSimilarity, similarity);
      similaritySum += replaceEmptyMaximum(similarity);
      missingCount++;
    }
    for (let index = start; index < end; index++)
      otherInverseFrequency = Math.max(
        otherInverseFrequency,
        computeInverseFrequency(otherCharacters[index].wordCount),
      );
    const isReversed =
      keySubwords.length > 1 && (keySubwords[0] === subwords.at(-1) || keySubwords.at(-1) === subwords[0]);
    return [
      replaceEmptyMaximum(sharedInverseFrequency),
      replaceEmptyMaximum(sharedRelevance),
      replaceEmptyMaximum(missingInverseFrequency),
      replaceEmptyMaximum(missingRelevance),
      replaceEmptyMaximum(maxSimilarity),
      similaritySum / (missingCount || 1),
      replaceEmptyMaximum(otherInverseFrequency),
      Number(isReversed),
    ];
  });
}
