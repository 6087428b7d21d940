import { MAX_TEXTS_PER_WORD } from "@xinci/text";
import { checkInteger } from "../check-integer.ts";
import { loadDictionary, type WordBatches } from "../load-dictionary.ts";
import { visitSentences, type CorpusOptions } from "../read-sentences.ts";
import { AffixCounts } from "./affix-counts.ts";
import { CandidateSet, type DiscoveredWord } from "./candidate-set.ts";
import { TokenBlock } from "./token-block.ts";

export interface DiscoveryOptions extends CorpusOptions {
  /** The table's words. They segment the corpus, and are not listed. */
  knownWords: WordBatches;
  /** The minimum number of occurrences. Defaults to 10. */
  minCount?: number;
  /** The maximum number of words. Defaults to no limit. */
  limit?: number;
  /** The maximum number of examples per word. Defaults to 3. */
  maxExamples?: number;
  /** The number of characters that are analysed together, at about 10 bytes each. Defaults to 13 million. */
  blockLength?: number;
}

const MAX_BLOCK_LENGTH = 2 ** 29;

/** Lists the frequent words of a corpus that `knownWords` lacks, the most probable first. Reads each file once. */
export async function discoverWords(
  files: readonly string[],
  {
    knownWords,
    minCount = 10,
    limit = Infinity,
    maxExamples = 3,
    blockLength = 13_000_000,
    ...options
  }: DiscoveryOptions,
): Promise<DiscoveredWord[]> {
  checkInteger("minCount", minCount, 1);
  checkInteger("limit", limit, 1);
  checkInteger("maxExamples", maxExamples, 0, MAX_TEXTS_PER_WORD);
  checkInteger("blockLength", blockLength, 1, MAX_BLOCK_LENGTH);

  const affixCounts = new AffixCounts();
  // Joined, the millions of rare words of a large table take a quarter of the memory.
  const joinedRareWords: string[] = [];
  const segmenter = await loadDictionary(knownWords, (includedWords, remainingWords) => {
    for (const word of includedWords) affixCounts.addWord(word);
    joinedRareWords.push(remainingWords.join("\n"));
  });

  const candidates = new CandidateSet({ minCount, maxExamples, segmenter, affixCounts });
  const block = new TokenBlock(segmenter, blockLength);
  let isFirstBlock = true;
  await visitSentences(files, options, (sentence) => {
    if (block.length > blockLength) {
      candidates.addBlock(block, false);
      block.clear();
      isFirstBlock = false;
    }
    block.appendSentence(sentence);
  });
  candidates.addBlock(block, isFirstBlock);

  for (const words of joinedRareWords) for (const word of words.split("\n")) candidates.removeWord(word);
  return candidates.listWords().slice(0, limit);
}
