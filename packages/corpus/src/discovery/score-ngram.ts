import { CODE_UNIT_COUNT, isHan } from "../code-units.ts";
import type { AffixCounts } from "./affix-counts.ts";
import type { Ngram, NgramIndex } from "./ngram-index.ts";
import { BOUNDARY, EXCLUDED_FLAG, ID_SHIFT, type TokenBlock } from "./token-block.ts";

/**
 * A logistic regression, fitted on news text to tell words that were removed from a table from other n-grams.
 * The fitted weight of `hasMultiCharacterToken` was -3.4: it is reduced so that compound terms are listed.
 */
const WEIGHTS = {
  bias: -7.8,
  logCount: 0.5,
  cohesion: 0.64,
  edgeFrequency: -1.09,
  productivity: 0.57,
  tokenCount: -1.26,
  hasMultiCharacterToken: -2.05,
  contextRepetition: -3.67,
  boundaryRate: 0.55,
};
const MIN_EDGE_FREQUENCY = -9;
/** The minimum denominator of a frequency. In a smaller corpus, every token would be as frequent as a function word. */
const MIN_TOKEN_COUNT = 2000;
const MAX_PENALISED_TOKENS = 4;
/** The internal score of an unknown Latin word or character, which has no parts to compare. */
const SINGLE_TOKEN_SCORE = -3.2;
/** An n-gram whose adjacent token repeats more often than this is a fragment of a longer one. */
const MAX_CONTEXT_REPETITION = 0.8;
/** Added to the score of such a fragment. It is finite so that scores can be averaged over blocks. */
const FRAGMENT_PENALTY = -10;
/** The maximum number of occurrences whose contexts are compared. */
const MAX_CONTEXT_SAMPLE = 200;

/** The term of a word's score that depends on its number of distinct occurrences. */
export function scoreCount(distinctCount: number): number {
  return WEIGHTS.logCount * Math.log(distinctCount);
}

/** Computes the other terms of the score, from the statistics of one block. */
export class NgramScorer {
  readonly #tokens: Int32Array;
  readonly #index: NgramIndex;
  readonly #affixCounts: AffixCounts;
  /** By word id. All zero between calls of `#measureContext`. */
  readonly #contextCounts: Int32Array;

  constructor(block: TokenBlock, index: NgramIndex, affixCounts: AffixCounts) {
    this.#tokens = block.tokens;
    this.#index = index;
    this.#affixCounts = affixCounts;
    this.#contextCounts = new Int32Array(block.idCount);
  }

  /** Returns -Infinity, without reading the contexts, if the score cannot reach `minScore`. */
  scoreNgram(ngram: Ngram, ids: readonly number[], minScore = -Infinity): number {
    const internalScore = ids.length === 1 ? SINGLE_TOKEN_SCORE : this.#scoreStructure(ngram, ids);
    if (internalScore + WEIGHTS.boundaryRate < minScore) return -Infinity;
    const [left, right] = [this.#measureContext(ngram, -1), this.#measureContext(ngram, ngram.length)];
    const repetition = Math.max(left.repetition, right.repetition);
    return (
      internalScore +
      WEIGHTS.contextRepetition * repetition +
      WEIGHTS.boundaryRate * Math.sqrt(Math.min(left.boundaryRate, right.boundaryRate)) +
      (repetition > MAX_CONTEXT_REPETITION ? FRAGMENT_PENALTY : 0)
    );
  }

  #scoreStructure({ distinctCount }: Ngram, ids: readonly number[]): number {
    const countPart = (start: number, end: number) =>
      Math.max(distinctCount, this.#index.getDistinctCount(ids, start, end));
    // At the weakest split: the log probability of the whole n-gram, given the rarer of its two parts.
    let partCount = 0;
    for (let split = 1; split < ids.length; split++) {
      partCount = Math.max(partCount, Math.min(countPart(0, split), countPart(split, ids.length)));
    }
    const cohesion = Math.log(distinctCount / partCount);
    // The log frequency, outside the n-gram, of its first or last token. It is high for a function word.
    const edgeCount = Math.max(countPart(0, 1), countPart(ids.length - 1, ids.length)) - distinctCount;
    const edgeFrequency = Math.max(
      MIN_EDGE_FREQUENCY,
      Math.log((edgeCount + 0.5) / Math.max(MIN_TOKEN_COUNT, this.#index.tokenCount)),
    );
    // The id of a single character is its code unit.
    const [first, last] = [ids[0], ids.at(-1)!];
    const productivity =
      (isHan(first) ? this.#affixCounts.computeProductivity(first, "prefix") : 0) +
      (isHan(last) ? this.#affixCounts.computeProductivity(last, "suffix") : 0);
    return (
      WEIGHTS.bias +
      WEIGHTS.cohesion * cohesion +
      WEIGHTS.edgeFrequency * edgeFrequency +
      WEIGHTS.productivity * productivity +
      WEIGHTS.tokenCount * Math.min(ids.length, MAX_PENALISED_TOKENS) +
      WEIGHTS.hasMultiCharacterToken * Number(ids.some((id) => id >= CODE_UNIT_COUNT))
    );
  }

  /**
   * `repetition` is the probability that two occurrences have the same token at `shift` (Simpson's index, which
   * unlike entropy does not depend on the count). Boundaries all count as different tokens.
   */
  #measureContext({ offsets }: Ngram, shift: number): { repetition: number; boundaryRate: number } {
    const [tokens, counts] = [this.#tokens, this.#contextCounts];
    const stride = Math.ceil(offsets.length / MAX_CONTEXT_SAMPLE);
    const sampledIds = [];
    let equalPairCount = 0;
    let boundaryCount = 0;
    // An excluded occurrence is replaced by the next one.
    for (let index = 0; index < offsets.length; index++) {
      if (tokens[offsets[index]] & EXCLUDED_FLAG) continue;
      const id = tokens[offsets[index] + shift] >> ID_SHIFT;
      sampledIds.push(id);
      if (id === BOUNDARY) boundaryCount++;
      else equalPairCount += counts[id]++;
      index += stride - 1;
    }
    for (const id of sampledIds) counts[id] = 0;
    const { length } = sampledIds;
    return {
      repetition: length > 1 ? (2 * equalPairCount) / (length * (length - 1)) : 1,
      boundaryRate: boundaryCount / length,
    };
  }
}
