import { XinciError } from "@xinci/io";
import { TABLE_PATH } from "@xinci/model-zh";
import {
  nearestInStream,
  norm,
  readRowBlocks,
  type Neighbour,
  type ReadOptions,
  type RowBlock,
} from "@xinci/vectors";
import { computeLookupKey, computeSpellingDistance } from "./spelling-match.ts";

export interface SimilarInTableOptions extends ReadOptions {
  /** The path of a table. The default is the built-in table. */
  vectors?: string;
  k?: number;
}

/** Up to this many blocks before the query's row are buffered, to avoid a second pass over the file. */
const MAX_BUFFERED_BLOCKS = 200;

/** The nearest neighbours of a word that the table has. It streams the table and loads no model. */
export async function similarInTable(
  word: string,
  { vectors = TABLE_PATH, k, ...options }: SimilarInTableOptions = {},
): Promise<Neighbour[]> {
  const spelling = word.trim();
  const lookupKey = computeLookupKey(spelling);
  const openStream = () => readRowBlocks(vectors, { ...options, reuse: true });
  const stream = openStream();
  let bufferedBlocks: RowBlock[] | undefined = [];
  let match: { word: string; vector: Float32Array; distance: number } | undefined;
  while (match?.distance !== 0) {
    const next = await stream.next();
    if (next.done) break;
    const { words, values } = next.value;
    if (bufferedBlocks?.push({ words, values: values.slice() }) === MAX_BUFFERED_BLOCKS)
      bufferedBlocks = undefined;
    const dimension = values.length / words.length;
    words.forEach((candidate, row) => {
      if (computeLookupKey(candidate) !== lookupKey) return;
      const distance = computeSpellingDistance(spelling, candidate);
      const vector = values.slice(row * dimension, (row + 1) * dimension);
      if (distance < (match?.distance ?? Infinity) && norm(vector) > 0)
        match = { word: candidate, vector, distance };
    });
  }
  if (!match) throw createWordNotFoundError(word);

  async function* replayBlocks(): AsyncGenerator<RowBlock> {
    if (bufferedBlocks) {
      yield* bufferedBlocks.splice(0);
      yield* stream;
    } else {
      await stream.return(undefined as never);
      yield* openStream();
    }
  }
  return (await nearestInStream(replayBlocks(), [match.vector], { k, exclude: [match.word] }))[0];
}

export function createWordNotFoundError(word: string): XinciError {
  return new XinciError(
    "WORD_NOT_FOUND",
    `The table has no vector for ${word}, and no definition was given.`,
    {
      details: { word },
    },
  );
}
