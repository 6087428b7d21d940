import { norm, type Neighbour, type VectorTable } from "@xinci/vectors";
import { createSpellingLookup } from "../table-lookups.ts";
import type { InferredVectors } from "./inferred-vectors.ts";

/** The `k` rows nearest to each word's inferred vector, except its own row. Empty for a word without a vector. */
export function findNeighbours(
  table: VectorTable,
  inferred: InferredVectors,
  { words, k }: { words: readonly string[]; k: number },
): Neighbour[][] {
  const queries = words.filter((word) => norm(inferred.get(word) ?? new Float32Array()) > 0);
  const results = table.nearestBatch(
    queries.map((word) => inferred.get(word)!),
    { k, exclude: queries.map(createSpellingLookup(table)) },
  );
  const resultsByWord = new Map(queries.map((word, index) => [word, results[index]]));
  return words.map((word) => resultsByWord.get(word) ?? []);
}
