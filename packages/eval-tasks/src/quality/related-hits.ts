import type { VectorTable } from "@xinci/vectors";
import { computeMean } from "../metrics/statistics.ts";
import { createSpellingLookup } from "../table-lookups.ts";
import { findNeighbours } from "./find-neighbours.ts";
import type { InferredVectors } from "./inferred-vectors.ts";

export interface RelatedHits {
  hitAt5: number;
  wordCount: number;
  /** One value per entry. */
  hits: boolean[];
}

/** The fraction of `entries` that have a `related` word among the five rows nearest to their inferred vector. */
export function scoreRelatedHits(
  table: VectorTable,
  inferred: InferredVectors,
  entries: readonly { word: string; related: readonly string[] }[],
): RelatedHits {
  const words = entries.map(({ word }) => word);
  const relatedSpellings = entries.map(({ related }) => related.map(createSpellingLookup(table)));
  const hits = findNeighbours(table, inferred, { words, k: 5 }).map((neighbours, index) =>
    neighbours.some(({ word }) => relatedSpellings[index].includes(word)),
  );
  return {
    hitAt5: computeMean(hits.map(Number)),
    wordCount: words.length,
    hits,
  };
}
