import { sampleEvenly, type Lexicon } from "@xinci/lexicon";
import { findTopKIndices } from "@xinci/vectors";

const QUERY_COUNT = 256;
const POOL_SIZE = 6144;
const NEIGHBOUR_COUNT = 3;
const MAX_QUERY_RANK = 50_000;
const MIN_LEXICAL_RATE = 0.03;
/** Across tables of several algorithms, overlap@10 is about proportional to this power of the lexical rate. */
const EXPONENT = 0.8;
const HAN_WORD = /^\p{sc=Han}{2,}$/u;

/**
 * Estimates how predictable a table's neighbour lists are, from the fraction of nearest neighbours that share a
 * character with their word, in a sample of the table. The fraction is low in a noisy table, and high in a subword one.
 */
export function estimatePredictability({ table, common, keys }: Lexicon): number {
  const pool = Int32Array.from(sampleEvenly(common, POOL_SIZE));
  const queryRows = sampleEvenly(
    common.subarray(0, MAX_QUERY_RANK).filter((row) => HAN_WORD.test(keys[row])),
    QUERY_COUNT,
  );
  const matches = queryRows.flatMap((queryRow) =>
    findTopKIndices(table.approximateCosines(table.row(queryRow), pool), NEIGHBOUR_COUNT + 1)
      .filter((index) => pool[index] !== queryRow)
      .slice(0, NEIGHBOUR_COUNT)
      .map((index) => [...keys[queryRow]].some((character) => keys[pool[index]].includes(character))),
  );
  return Math.max(MIN_LEXICAL_RATE, matches.filter(Boolean).length / (matches.length || 1)) ** EXPONENT;
}
