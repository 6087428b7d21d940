import { createWordKey, isLatinLetter } from "../code-units.ts";
import type { Segmenter } from "../segmenter.ts";
import type { AffixCounts } from "./affix-counts.ts";
import { NgramIndex, type Ngram } from "./ngram-index.ts";
import { NgramScorer, scoreCount } from "./score-ngram.ts";
import type { TokenBlock } from "./token-block.ts";

export interface DiscoveredWord {
  /** Spelt as in the corpus. */
  word: string;
  /** The number of occurrences. It can be too low for a rare word in a corpus of several blocks. */
  count: number;
  /** Higher for an n-gram that is more likely to be a word. */
  score: number;
  examples: string[];
}

export interface CandidateOptions {
  minCount: number;
  maxExamples: number;
  segmenter: Segmenter;
  affixCounts: AffixCounts;
}

interface Candidate extends Omit<DiscoveredWord, "score"> {
  ids: readonly number[];
  /** The distinct occurrences in the blocks where it was scored, and the sum of the scores weighted by them. */
  distinctCount: number;
  scoreSum: number;
}

const MIN_SCORE = -3.5;
/** An n-gram becomes a candidate in a block where it has this many distinct occurrences. */
const MIN_DISTINCT_COUNT = 3;
/** Beyond this many candidates, those with the lowest scores are dropped. */
const MAX_CANDIDATES = 200_000;
/** The number of occurrences that are examined for each example. */
const OCCURRENCES_PER_EXAMPLE = 3;

/** Accumulates the statistics of the n-grams that may be words, over the blocks of a corpus. */
export class CandidateSet {
  /** By `createWordKey`. */
  readonly #candidates = new Map<string, Candidate>();
  readonly #options: CandidateOptions;

  constructor(options: CandidateOptions) {
    this.#options = options;
  }

  /** `isEntireCorpus` lets n-grams with fewer than `minCount` occurrences be skipped. */
  addBlock(block: TokenBlock, isEntireCorpus: boolean): void {
    const { minCount, segmenter, affixCounts } = this.#options;
    const index = new NgramIndex(block, {
      minCount: isEntireCorpus ? Math.max(minCount, MIN_DISTINCT_COUNT) : MIN_DISTINCT_COUNT,
      requiredNgrams: this.#candidates.values().map(({ ids }) => ids),
    });
    const scorer = new NgramScorer(block, index, affixCounts);

    for (const ngram of index.iterateNgrams(MIN_DISTINCT_COUNT)) {
      const [start] = ngram.offsets;
      const ids = block.readIds(start, start + ngram.length);
      if (ids.length === 1 && (segmenter.isWordId(ids[0]) || isLatinLetter(ids[0]))) continue;
      const minScore = MIN_SCORE - scoreCount(ngram.distinctCount);
      if (scorer.scoreNgram(ngram, ids, minScore) < minScore) continue;
      const word = block.readText(start, start + ngram.length);
      if (segmenter.hasWord(word)) continue;
      this.#candidates.getOrInsert(createWordKey(word), {
        word,
        ids,
        count: 0,
        distinctCount: 0,
        scoreSum: 0,
        examples: [],
      });
    }

    for (const candidate of this.#candidates.values()) {
      const ngram = index.findNgram(candidate.ids);
      if (!ngram) continue;
      candidate.count += ngram.offsets.length;
      this.#addExamples(candidate, ngram, block);
      if (ngram.distinctCount < MIN_DISTINCT_COUNT) continue;
      candidate.distinctCount += ngram.distinctCount;
      candidate.scoreSum += ngram.distinctCount * scorer.scoreNgram(ngram, candidate.ids);
    }
    if (this.#candidates.size > MAX_CANDIDATES) this.#pruneCandidates();
  }

  removeWord(word: string): void {
    this.#candidates.delete(createWordKey(word));
  }

  /** The candidates that reach `minCount` and MIN_SCORE, in descending order of score. */
  listWords(): DiscoveredWord[] {
    return this.#rankCandidates()
      .map(({ candidate: { word, count, examples }, score }) => ({ word, count, score, examples }))
      .filter(({ count, score }) => count >= this.#options.minCount && score >= MIN_SCORE);
  }

  #rankCandidates(): { key: string; candidate: Candidate; score: number }[] {
    return Array.from(this.#candidates, ([key, candidate]) => {
      const { scoreSum, distinctCount } = candidate;
      return { key, candidate, score: scoreSum / distinctCount + scoreCount(distinctCount) };
    }).sort((a, b) => b.score - a.score || (a.key < b.key ? -1 : 1));
  }

  #pruneCandidates(): void {
    for (const { key } of this.#rankCandidates().slice(MAX_CANDIDATES)) this.#candidates.delete(key);
  }

  #addExamples({ examples }: Candidate, { offsets, length }: Ngram, block: TokenBlock): void {
    const { maxExamples } = this.#options;
    const sampleSize = Math.min(offsets.length, maxExamples * OCCURRENCES_PER_EXAMPLE);
    // `offsets` is sorted by the following tokens, so evenly spaced occurrences have varied contexts.
    for (let phase = 0; phase < OCCURRENCES_PER_EXAMPLE; phase++) {
      for (
        let step = phase;
        step < sampleSize && examples.length < maxExamples;
        step += OCCURRENCES_PER_EXAMPLE
      ) {
        const start = offsets[Math.floor((step * offsets.length) / sampleSize)];
        const usage = block.readUsage(start, start + length);
        if (usage && !examples.includes(usage)) examples.push(usage);
      }
    }
  }
}
