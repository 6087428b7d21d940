import { getBlockDimension, type RowBlock, type RowBlocks } from "./row-block.ts";
import { computeRowNorms, computeRowProducts } from "./row-math.ts";
import { computeCosine, norm } from "./search/dot.ts";
import { DEFAULT_K, VectorTable, type NearestBatchOptions, type Neighbour } from "./vector-table.ts";

/** The number of blocks that are indexed and searched together. */
const BLOCKS_PER_BATCH = 64;

/** The result of `nearestBatch` for the blocks of `readRowBlocks`, with only one batch of them in memory. */
export async function nearestInStream(
  blocks: RowBlocks,
  queries: readonly Float32Array[],
  { k = DEFAULT_K, exclude = [] }: NearestBatchOptions = {},
): Promise<Neighbour[][]> {
  const topNeighbours = queries.map((): Neighbour[] => []);
  const isSingleQuery = queries.length === 1;
  let batch: RowBlock[] = [];
  let startRow = 0;

  function searchBatch(): void {
    // The first search also validates the query and k. After that, a single query is faster without an index.
    const results =
      isSingleQuery && startRow > 0
        ? [findRowsAbove(batch[0], queries[0], topNeighbours[0][k - 1]?.similarity ?? -Infinity, exclude[0])]
        : new VectorTable(batch, getBlockDimension(batch[0])).nearestBatch(queries, { k, exclude });
    results.forEach((neighbours, query) => {
      for (const neighbour of neighbours) neighbour.index += startRow;
      // The sort is stable, so earlier rows still win ties.
      topNeighbours[query] = [...topNeighbours[query], ...neighbours]
        .sort((a, b) => b.similarity - a.similarity)
        .slice(0, k);
    });
    for (const { words } of batch) startRow += words.length;
    batch = [];
  }

  for await (const { words, values } of blocks) {
    batch.push({ words, values: isSingleQuery ? values : values.slice() });
    if (isSingleQuery || batch.length === BLOCKS_PER_BATCH) searchBatch();
  }
  if (batch.length > 0) searchBatch();
  return topNeighbours;
}

function findRowsAbove(
  { words, values }: RowBlock,
  query: Float32Array,
  threshold: number,
  exclude?: string,
): Neighbour[] {
  const queryNorm = norm(query);
  const [products, norms] = [computeRowProducts(values, query), computeRowNorms(values, query.length)];
  const neighbours = [];
  for (let index = 0; index < words.length; index++) {
    const similarity = computeCosine(products[index], queryNorm * norms[index]);
    if (similarity > threshold && words[index] !== exclude)
      neighbours.push({ word: words[index], index, similarity });
  }
  return neighbours;
}
