import { hash } from "node:crypto";
import type { DataOptions } from "./files/locate.ts";

export type SplitName = "train" | "dev" | "test";
export type Splits<Item> = Record<SplitName, Item[]>;
/** The maximum number of items in each split. */
export type SplitSizes = Partial<Record<SplitName, number>>;

export interface SplitOptions {
  /** Decides the order of each split and, where the set has no published split, its members. */
  seed?: number;
  sizes?: SplitSizes;
}

export type LoadOptions = DataOptions & SplitOptions;

const DEFAULT_SEED = 1;

export function mapSplits<From, To>(
  splits: Splits<From>,
  convert: (items: From[], split: SplitName) => To[],
): Splits<To> {
  return {
    train: convert(splits.train, "train"),
    dev: convert(splits.dev, "dev"),
    test: convert(splits.test, "test"),
  };
}

/** The first items of each split. A loader's splits are shuffled, so these are a random sample. */
export function limitSplits<Item>(splits: Splits<Item>, sizes: SplitSizes = {}): Splits<Item> {
  return mapSplits(splits, (items, split) => {
    const size = sizes[split] ?? Infinity;
    if (!(size >= 0)) throw new RangeError(`The size of the ${split} split must be 0 or more, not ${size}.`);
    return items.slice(0, size);
  });
}

/** Assigns items to splits of approximately the given fractions. All items of one group get the same split. */
export function splitByGroup<Item>(
  items: readonly Item[],
  { dev, test = 0, getGroup }: { dev: number; test?: number; getGroup(item: Item): string },
  { seed = DEFAULT_SEED }: SplitOptions,
): Splits<Item> {
  const splits: Splits<Item> = { train: [], dev: [], test: [] };
  for (const item of items) {
    const randomValue = hashToUnitInterval(`split ${seed}`, normaliseText(getGroup(item)));
    splits[randomValue < test ? "test" : randomValue < test + dev ? "dev" : "train"].push(item);
  }
  return splits;
}

/** Keeps each text once, preferring test to dev to train. Then shuffles each split and truncates it to its size. */
export function deduplicateSplits<Item>(
  splits: Splits<Item>,
  getText: (item: Item) => string,
  { seed = DEFAULT_SEED, sizes }: SplitOptions,
): Splits<Item> {
  const seenKeys = new Set<string>();
  const shuffleUnseen = (items: Item[]) => {
    const unseenItems: { item: Item; randomValue: number }[] = [];
    for (const item of items) {
      const key = normaliseText(getText(item));
      if (!seenKeys.has(key))
        unseenItems.push({ item, randomValue: hashToUnitInterval(`order ${seed}`, key) });
      seenKeys.add(key);
    }
    return unseenItems.sort((a, b) => a.randomValue - b.randomValue).map(({ item }) => item);
  };
  const [test, dev, train] = [splits.test, splits.dev, splits.train].map(shuffleUnseen);
  return limitSplits({ train, dev, test }, sizes);
}

/** Makes texts equal that differ only in whitespace or in the width of their characters. */
export function normaliseText(text: string): string {
  return text.normalize("NFKC").replace(/\s+/g, "");
}

/** A number in [0, 1) that depends on its arguments alone, so that no item's split or position depends on the other items. */
function hashToUnitInterval(stream: string, key: string): number {
  return parseInt(hash("md5", `${stream} ${key}`).slice(0, 12), 16) / 2 ** 48;
}
