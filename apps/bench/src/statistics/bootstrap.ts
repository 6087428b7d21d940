import { Random } from "@xinci/core";

/** Scores indexed by `[seed][item]`. An item is one test example or one block of them. */
export type SampleMatrix = readonly (readonly number[])[];

const REPLICATE_COUNT = 2000;
const CONFIDENCE_LEVEL = 0.95;

/**
 * The percentile bootstrap interval of mean(`first`) − mean(`second`). Each replicate resamples seeds and items, with
 * the same indices for both matrices. Returns undefined if their shapes differ or there are fewer than two items.
 */
export function computePairedInterval(
  first: SampleMatrix,
  second: SampleMatrix,
): [low: number, high: number] | undefined {
  const [seedCount, itemCount] = [first.length, first[0].length];
  const isPaired =
    second.length === seedCount && [...first, ...second].every(({ length }) => length === itemCount);
  if (!isPaired || itemCount < 2) return undefined;

  const random = new Random("bootstrap");
  const sampleIndices = (length: number) => Array.from({ length }, () => random.nextInteger(length));
  const differences = Float64Array.from({ length: REPLICATE_COUNT }, () => {
    const items = sampleIndices(itemCount);
    let sum = 0;
    for (const seed of sampleIndices(seedCount))
      for (const item of items) sum += first[seed][item] - second[seed][item];
    return sum / (seedCount * itemCount);
  }).sort();
  const tailCount = Math.round((REPLICATE_COUNT * (1 - CONFIDENCE_LEVEL)) / 2);
  return [differences[tailCount], differences[REPLICATE_COUNT - 1 - tailCount]];
}
