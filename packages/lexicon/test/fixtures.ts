import { VectorTable } from "@xinci/vectors";

export function createTable(rows: Record<string, number[]>): VectorTable {
  const vectors = Object.values(rows);
  return VectorTable.from(Object.keys(rows), Float32Array.from(vectors.flat()), vectors[0].length);
}

/** Each word's vector depends on the word alone, so that the order of `words` does not change it. */
export function createTableFromWords(words: string[]): VectorTable {
  const values = new Float32Array(2 * words.length);
  words.forEach((word, row) => {
    const code = [...word].reduce((total, character) => (total * 31 + character.codePointAt(0)) % 99_991, 0);
    values.set([1 + code / 1000, Math.sin(code)], 2 * row);
  });
  return VectorTable.from(words, values, 2);
}

/** Distinct words of Hangul syllables, which `foldScript` leaves unchanged. */
export function generateWords(count: number): string[] {
  return Array.from({ length: count }, (_, index) =>
    String.fromCharCode(0xac00 + (index % 1000), 0xac00 + Math.floor(index / 1000)),
  );
}

export function shuffleItems<Item>(items: Item[]): Item[] {
  const keys = items.map((_, index) => Math.imul(index + 1, 0x9e3779b1) ^ Math.imul(index >> 3, 0x85ebca6b));
  return [...items.keys()].sort((a, b) => keys[a] - keys[b]).map((index) => items[index]);
}
