import { splitIntoChunks } from "@xinci/core";
import { sampleTerms } from "@xinci/lexicon";
import { computeCrowding, nearestInStream, type Neighbour, type VectorTable } from "@xinci/vectors";
import { createTableSource, type WordVector } from "./word-vectors.ts";

export interface MeasureCrowdingOptions {
  /** The table's words that the new vectors replace. They are not counted as neighbours. */
  replacedWords: ReadonlySet<string>;
  /** The maximum number of terms whose neighbours are searched. */
  sampleSize: number;
}

const NEIGHBOUR_COUNT = 10;
/** The vectors, which may be stored on disk, are read once for this many queries. */
const QUERIES_PER_PASS = 4096;

/** For each of `queries`, its nearest `terms` other than itself. `index` refers to `terms`. */
export async function* findNearestTerms(
  queries: readonly WordVector[],
  terms: readonly WordVector[],
  { k }: { k?: number } = {},
): AsyncGenerator<Neighbour[]> {
  for (const batch of splitIntoChunks(queries, QUERIES_PER_PASS)) {
    const vectors = batch.map(({ vector }) => vector);
    const blocks = createTableSource(terms, vectors[0].length).blocks();
    yield* await nearestInStream(blocks, vectors, { k, exclude: batch.map(({ word }) => word) });
  }
}

/** The fraction of a term's ten nearest neighbours that are other `terms`, once all are in `table`. */
export async function measureCrowding(
  table: VectorTable,
  terms: readonly WordVector[],
  { replacedWords, sampleSize }: MeasureCrowdingOptions,
): Promise<number> {
  const sample = sampleTerms(terms, sampleSize);
  // Only the sample and its nearest terms affect the result, so only their vectors are loaded.
  const relevantTerms = new Set(sample);
  for await (const neighbours of findNearestTerms(sample, terms, { k: NEIGHBOUR_COUNT }))
    for (const { index } of neighbours) relevantTerms.add(terms[index]);
  const vectors = Array.from(relevantTerms, ({ vector }) => vector);
  return computeCrowding(vectors, {
    k: NEIGHBOUR_COUNT,
    queryIndices: [...sample.keys()],
    tableNeighbours: findTableNeighbours(table, vectors.slice(0, sample.length), replacedWords),
  }).mean;
}

/** Searches again with a larger `k` for each query whose neighbours include too many `excludedWords`. */
function findTableNeighbours(
  table: VectorTable,
  queries: readonly Float32Array[],
  excludedWords: ReadonlySet<string>,
): Neighbour[][] {
  const results = queries.map((): Neighbour[] => []);
  let pendingIndices = [...queries.keys()];
  for (let k = NEIGHBOUR_COUNT; pendingIndices.length > 0; k *= 4) {
    const pendingQueries = pendingIndices.map((index) => queries[index]);
    table.nearestBatch(pendingQueries, { k }).forEach((neighbours, position) => {
      results[pendingIndices[position]] = neighbours
        .filter(({ word }) => !excludedWords.has(word))
        .slice(0, NEIGHBOUR_COUNT);
    });
    pendingIndices = pendingIndices.filter(
      (index) => results[index].length < NEIGHBOUR_COUNT && k < table.size,
    );
  }
  return results;
}
