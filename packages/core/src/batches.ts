import type { Random } from "./random.ts";

export function splitIntoChunks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

interface BatchOptions<Item> {
  batchSize: number;
  getSequenceLength(item: Item): number;
}

/** Groups items of similar length, to minimise padding. */
function createLengthBuckets<Item>(
  items: readonly Item[],
  { batchSize, getSequenceLength }: BatchOptions<Item>,
): Item[][] {
  return splitIntoChunks(
    items.toSorted((a, b) => getSequenceLength(a) - getSequenceLength(b)),
    batchSize,
  );
}

/** Items are sorted by length within pools of this many batches. Larger pools pad less but shuffle less. */
const BATCHES_PER_POOL = 32;

export function createShuffledBatches<Item>(
  items: readonly Item[],
  random: Random,
  options: BatchOptions<Item>,
): Item[][] {
  const pools = splitIntoChunks(random.shuffle(items), options.batchSize * BATCHES_PER_POOL);
  return random.shuffle(pools.flatMap((pool) => createLengthBuckets(pool, options)));
}

/** Runs `convert` on batches of similar length, and returns its results in the order of `items`. */
export async function mapInBatches<Item, Result>(
  items: readonly Item[],
  { batchSize, getSequenceLength }: BatchOptions<Item>,
  convert: (batch: Item[]) => Promise<Result[]>,
): Promise<Result[]> {
  const results = Array.from<Result>({ length: items.length });
  for (const indices of createLengthBuckets([...items.keys()], {
    batchSize,
    getSequenceLength: (index) => getSequenceLength(items[index]),
  })) {
    const converted = await convert(indices.map((index) => items[index]));
    indices.forEach((index, row) => (results[index] = converted[row]));
  }
  return results;
}
