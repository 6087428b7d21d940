import { BATCH_LENGTH, END_OF_SENTENCE, type EncodedCorpus } from "./encode-corpus.ts";

export interface CooccurrenceRow {
  word: number;
  /** The words that co-occur with it, unordered. Like `weights`, this is overwritten for the next word. */
  neighbours: Int32Array;
  /** Indexed by word: the sum of 1 / distance over its co-occurrences. */
  weights: Float64Array;
}

/** The positions of all tokens, grouped by word. A position is batch × BATCH_LENGTH + offset. */
function buildPositionIndex({ counts, batches }: EncodedCorpus): {
  starts: Uint32Array;
  ends: Uint32Array;
  positions: Uint32Array;
} {
  const starts = new Uint32Array(counts.length + 1);
  counts.forEach((count, word) => (starts[word + 1] = starts[word] + count));
  const ends = starts.slice();
  const positions = new Uint32Array(starts[counts.length]);
  batches.forEach((batch, index) => {
    for (let i = 0; i < batch.length; i++) {
      if (batch[i] !== END_OF_SENTENCE) positions[ends[batch[i]]++] = index * BATCH_LENGTH + i;
    }
  });
  return { starts, ends, positions };
}

/** The co-occurrence matrix, row by row. Visiting all positions of one word together avoids a hash table of pairs. */
export function* countCooccurrences(
  corpus: EncodedCorpus,
  before: number,
  after: number,
): Iterable<CooccurrenceRow> {
  const { starts, ends, positions } = buildPositionIndex(corpus);
  const { batches, words } = corpus;
  const weights = new Float64Array(words.length);
  const seen = new Int32Array(words.length + 1);

  function countRow(word: number): number {
    let count = 0;
    for (let index = starts[word]; index < ends[word]; index++) {
      const batch = batches[(positions[index] / BATCH_LENGTH) | 0];
      const centre = positions[index] % BATCH_LENGTH;
      for (let direction = -1; direction <= 1; direction += 2) {
        const maxDistance = direction < 0 ? Math.min(before, centre) : after;
        for (let distance = 1; distance <= maxDistance; distance++) {
          const neighbour = batch[centre + direction * distance];
          if (neighbour === END_OF_SENTENCE) break;
          seen[count] = neighbour;
          count += Number(weights[neighbour] === 0);
          weights[neighbour] += 1 / distance;
        }
      }
    }
    return count;
  }

  for (let word = 0; word < words.length; word++) {
    const count = countRow(word);
    yield { word, neighbours: seen.subarray(0, count), weights };
    for (let i = 0; i < count; i++) weights[seen[i]] = 0;
  }
}
