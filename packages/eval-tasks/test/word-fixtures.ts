import { VectorTable } from "@xinci/vectors";

export function createTable(rows: Record<string, number[]>) {
  const vectors = Object.values(rows);
  return VectorTable.from(Object.keys(rows), Float32Array.from(vectors.flat()), vectors[0].length);
}

/** The unit vector at an angle in degrees. */
export function createUnitVector(degrees: number) {
  return [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
}

/** A method that returns fixed vectors and records its arguments. */
export function createMethod(vectorsByWord: Record<string, number[]>, targets: string[] = []) {
  const calls = [];
  return {
    name: "Listed",
    targets,
    calls,
    async embed(entries, table) {
      calls.push({ entries, table });
      return entries.map(({ word }) => vectorsByWord[word] && Float32Array.from(vectorsByWord[word]));
    },
  };
}

export const createEntries = (...words: string[]) =>
  words.map((word) => ({ word, definitions: [`${word}的定义`] }));

export const createTexts = (word: string, texts = {}) => ({
  word,
  definitions: [],
  examples: [],
  sentences: [],
  ...texts,
});
