const NOISE_POWER = 0.75;
/** Words with at most this count are never subsampled, which would remove most of a small corpus. */
const MIN_THRESHOLD = 100;

function scaleToUint32(probability: number): number {
  return Math.min(probability * 2 ** 32, 2 ** 32 - 1);
}

/** The formula of word2vec's code, which gensim and fastText follow; its paper gives another. */
export function computeKeepProbabilities(counts: Uint32Array, sample: number): Uint32Array {
  const total = counts.reduce((sum, count) => sum + count, 0);
  const threshold = sample > 0 ? Math.max(sample * total, MIN_THRESHOLD) : Infinity;
  return counts.map((count) => scaleToUint32(Math.sqrt(threshold / count) + threshold / count));
}

/** Walker's alias table, by Vose's method: sample a word uniformly, then keep it with its probability or take its alias. */
export function buildAliasTable(counts: Uint32Array): Uint32Array {
  const weights = Float64Array.from(counts, (count) => count ** NOISE_POWER);
  const mean = weights.reduce((sum, weight) => sum + weight, 0) / weights.length;
  const table = new Uint32Array(2 * weights.length);
  const underfull: number[] = [];
  const overfull: number[] = [];
  weights.forEach((weight, word) => {
    table[2 * word + 1] = word;
    (weight < mean ? underfull : overfull).push(word);
  });
  while (underfull.length > 0 && overfull.length > 0) {
    const word = underfull.pop()!;
    const alias = overfull.pop()!;
    table[2 * word] = scaleToUint32(weights[word] / mean);
    table[2 * word + 1] = alias;
    weights[alias] -= mean - weights[word];
    (weights[alias] < mean ? underfull : overfull).push(alias);
  }
  return table;
}
