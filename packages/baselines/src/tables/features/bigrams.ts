import { countCooccurrences } from "../corpus/count-cooccurrences.ts";
import type { EncodedCorpus } from "../corpus/encode-corpus.ts";
import { checkRowCount, packLists, type Features } from "./features.ts";

export function getBigramName(first: string, second: string): string {
  return `${first} ${second}`;
}

/** sent2vec's bigrams that reach the minimum count. A word's list holds the sorted ids of its successors, not row indices. */
export function buildBigramFeatures(corpus: EncodedCorpus): Features {
  const { words, minCount } = corpus;
  const names: string[] = [];
  const lists = [];
  for (const { word, neighbours, weights } of countCooccurrences(corpus, 0, 1)) {
    const successors = neighbours.filter((successor) => weights[successor] >= minCount).sort();
    for (const successor of successors) names.push(getBigramName(words[word], words[successor]));
    checkRowCount(words.length + names.length);
    lists.push(successors);
  }
  return packLists(names, 1, lists);
}
