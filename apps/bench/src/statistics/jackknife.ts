import { computeMean, roundScore } from "./numbers.ts";

/** A statistic over test items, in a form that is small enough for the score file and can be resampled. */
export interface Estimate {
  value: number;
  /** The jackknife pseudovalue of each block of items. For a mean over equal blocks, that is the block's mean. */
  blocks: number[];
}

const MAX_BLOCK_COUNT = 20;

/** Item `i` belongs to block `i % blockCount`, so the blocks of two methods on the same items are paired. */
export function estimateStatistic<Item>(
  items: readonly Item[],
  statistic: (items: readonly Item[]) => number,
): Estimate {
  const value = statistic(items);
  const blockCount = Math.min(items.length, MAX_BLOCK_COUNT);
  const computePseudovalue = (block: number) => {
    const remainingItems = items.filter((_, index) => index % blockCount !== block);
    return blockCount * value - (blockCount - 1) * statistic(remainingItems);
  };
  // A fixed number of decimals, because a pseudovalue of 0 has a rounding error with many significant digits.
  const blocks = Array.from({ length: blockCount > 1 ? blockCount : 0 }, (_, block) =>
    roundScore(Number(computePseudovalue(block).toFixed(4))),
  );
  return { value: roundScore(value), blocks };
}

/** Returns undefined for an empty array. */
export function estimateMean(values: readonly number[]): Estimate | undefined {
  return values.length > 0 ? estimateStatistic(values, computeMean) : undefined;
}

/** The blocks of the accuracy in percent, where `predictions[i]` is the prediction for `examples[i]`. */
export function computeAccuracyBlocks<Label>(
  examples: readonly { label: Label }[],
  predictions: readonly Label[],
): number[] {
  return estimateStatistic(
    examples.map(({ label }, index) => (label === predictions[index] ? 100 : 0)),
    computeMean,
  ).blocks;
}
