import { computeMeanVector } from "@xinci/lexicon";
import type { VectorTable } from "@xinci/vectors";
import { getBigramName } from "./features/bigrams.ts";
import { getCharacterNgrams } from "./features/subwords.ts";

function computeMeanOfKnownRows(features: VectorTable, names: readonly string[]): Float32Array | undefined {
  const rows = names.flatMap((name) => features.get(name) ?? []);
  return rows.length > 0 ? computeMeanVector(rows) : undefined;
}

/** Any word's vector, from a fastText run's `features`; undefined if none of its characters is in the vocabulary. */
export function fastTextVector(features: VectorTable, word: string): Float32Array | undefined {
  return computeMeanOfKnownRows(features, [word, ...getCharacterNgrams(word)]);
}

/** A segmented sentence's vector, from a sent2vec run's `features`; undefined if none of its words is in the vocabulary. */
export function sent2vecVector(features: VectorTable, words: readonly string[]): Float32Array | undefined {
  // As in training, bigrams span dropped words.
  const known = words.filter((word) => features.has(word));
  return computeMeanOfKnownRows(features, [
    ...known,
    ...known.slice(1).map((word, i) => getBigramName(known[i], word)),
  ]);
}
