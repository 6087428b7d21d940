import { MAX_CORPUS_LINE_LENGTH } from "@xinci/text";
import { CODE_UNIT_COUNT, foldText } from "./code-units.ts";
import { NO_NODE, Trie } from "./trie.ts";

/** The segmenter reads only this many of a table's words, which bounds its memory. */
export const MAX_DICTIONARY_WORDS = 500_000;

/** The cost of a character that is not a word. It exceeds that of any word. */
const UNKNOWN_CHARACTER_COST = 16;

/** The negative log probability that the Zipf-Mandelbrot law gives the word of a frequency rank. */
export function computeRankCost(rank: number): number {
  return Math.log(10 * (rank + 10));
}

/**
 * Segments folded text by a unigram language model. A word's id is its node in a character trie, whose roots
 * are the code units.
 */
export class Segmenter {
  /** After `segment`, the id and the length of the best word that starts at each offset. */
  readonly wordIds = new Int32Array(MAX_CORPUS_LINE_LENGTH);
  readonly wordLengths = new Int32Array(MAX_CORPUS_LINE_LENGTH);
  readonly trie = new Trie(CODE_UNIT_COUNT);
  /** By node. Infinity for a longer prefix that is not a word. */
  #costs = new Float32Array(CODE_UNIT_COUNT).fill(UNKNOWN_CHARACTER_COST);
  readonly #suffixCosts = new Float64Array(MAX_CORPUS_LINE_LENGTH + 1);

  /** Returns the id of the non-empty `word`. A word that is added twice keeps its lower cost. */
  addWord(word: string, cost: number): number {
    const id = this.internWord(foldText(word), 0, word.length);
    this.#costs[id] = Math.min(this.#costs[id], cost);
    return id;
  }

  /** Returns an id for a range of `codes` without making it a word. */
  internWord(codes: Uint16Array, start: number, end: number): number {
    let node = codes[start];
    for (let index = start + 1; index < end; index++) node = this.trie.addChild(node, codes[index]);
    if (node >= this.#costs.length) {
      const costs = new Float32Array(2 * node).fill(Infinity);
      costs.set(this.#costs);
      this.#costs = costs;
    }
    return node;
  }

  /** Returns the id of a range of `codes`, or NO_NODE. */
  findWordId(codes: Uint16Array, start: number, end: number): number {
    let node = codes[start];
    for (let index = start + 1; index < end && node !== NO_NODE; index++) {
      node = this.trie.findChild(node, codes[index]);
    }
    return node;
  }

  hasWord(word: string): boolean {
    return this.isWordId(this.findWordId(foldText(word), 0, word.length));
  }

  isWordId(id: number): boolean {
    return id !== NO_NODE && this.#costs[id] < UNKNOWN_CHARACTER_COST;
  }

  /** Runs the Viterbi algorithm over a range of `codes`, and returns the cost of its best segmentation. */
  segment(codes: Uint16Array, start: number, end: number): number {
    const { trie, wordIds, wordLengths } = this;
    const costs = this.#costs;
    const suffixCosts = this.#suffixCosts;
    let bestCost = (suffixCosts[end] = 0);
    for (let offset = end - 1; offset >= start; offset--) {
      let node = codes[offset];
      let bestId = node;
      let bestEnd = offset + 1;
      bestCost += costs[node];
      for (let last = offset + 1; last < end; last++) {
        node = trie.findChild(node, codes[last]);
        if (node === NO_NODE) break;
        const cost = costs[node] + suffixCosts[last + 1];
        if (cost >= bestCost) continue;
        bestCost = cost;
        bestId = node;
        bestEnd = last + 1;
      }
      suffixCosts[offset] = bestCost;
      wordIds[offset] = bestId;
      wordLengths[offset] = bestEnd - offset;
    }
    return bestCost;
  }
}
