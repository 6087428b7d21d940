import type { Random } from "@xinci/core";
import { setImmediate } from "node:timers/promises";
import { countCooccurrences } from "./count-cooccurrences.ts";
import type { EncodedCorpus } from "./encode-corpus.ts";

const PAIR_BITS = 14;
const PAIRS_PER_BATCH = 2 ** PAIR_BITS;
const PROGRESS_INTERVAL_MILLISECONDS = 100;

function shufflePairs(batches: readonly Int32Array[], count: number, random: Random): void {
  for (let last = count - 1; last > 0; last--) {
    const other = random.nextInteger(last + 1);
    const first = batches[last >>> PAIR_BITS];
    const second = batches[other >>> PAIR_BITS];
    for (let field = 0; field < 3; field++) {
      const i = 3 * (last % PAIRS_PER_BATCH) + field;
      const j = 3 * (other % PAIRS_PER_BATCH) + field;
      const value = first[i];
      first[i] = second[j];
      second[j] = value;
    }
  }
}

/** GloVe's batches: half of the symmetric co-occurrence matrix, shuffled. A pair is two words and a float. */
export async function buildPairBatches(
  corpus: EncodedCorpus,
  window: number,
  random: Random,
  onProgress: (fraction: number) => void,
): Promise<Int32Array[]> {
  const batches: Int32Array[] = [];
  const batch = new Int32Array(3 * PAIRS_PER_BATCH);
  const floats = new Float32Array(batch.buffer);
  let length = 0;
  let countedTokens = 0;
  let lastReportTime = performance.now();
  for (const { word, neighbours, weights } of countCooccurrences(corpus, window, window)) {
    for (let i = 0; i < neighbours.length; i++) {
      if (neighbours[i] > word) continue;
      batch[length++] = word;
      batch[length++] = neighbours[i];
      floats[length++] = weights[neighbours[i]];
      if (length < batch.length) continue;
      batches.push(batch.slice());
      length = 0;
    }
    countedTokens += corpus.counts[word];
    if (performance.now() - lastReportTime > PROGRESS_INTERVAL_MILLISECONDS) {
      onProgress(countedTokens / corpus.tokens);
      // Yields to the event loop, so that signal handlers run.
      await setImmediate();
      lastReportTime = performance.now();
    }
  }
  const count = batches.length * PAIRS_PER_BATCH + length / 3;
  if (length > 0) batches.push(batch.slice(0, length));
  shufflePairs(batches, count, random);
  onProgress(1);
  return batches;
}
