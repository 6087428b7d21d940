/** Returns up to `count` evenly spaced items. */
export function sampleEvenly<Item>(items: ArrayLike<Item>, count: number): Item[] {
  const size = Math.min(count, items.length);
  return Array.from({ length: size }, (_, index) => items[Math.floor((index * items.length) / size)]);
}

/** Returns up to `count` terms, evenly spaced in code unit order, so that the order of `terms` has no effect. */
export function sampleTerms<Term extends { readonly word: string }>(
  terms: readonly Term[],
  count: number,
): Term[] {
  return sampleEvenly(
    terms.toSorted((a, b) => (a.word < b.word ? -1 : 1)),
    count,
  );
}
