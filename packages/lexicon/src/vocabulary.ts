import type { Lexicon } from "./lexicon.ts";
import { splitSubwords } from "./subwords.ts";
import { norm } from "./vector-math.ts";

export interface VocabularyEntry {
  vector: Float32Array;
  norm: number;
  rank: number;
  /** True for a glossary term, whose vector was inferred. */
  isTerm?: boolean;
}

export interface Token {
  key: string;
  /** Undefined for a token that has no vector, and for the target word. */
  known?: VocabularyEntry;
}

/** Table keys with more subwords are sentences, and are not used for segmentation. */
const MAX_WORD_SUBWORDS = 8;
/** By Zipf's law a word's probability is about 1 / (12 × rank). */
const ZIPF_FACTOR = 12;
const UNKNOWN_SUBWORD_COST = 25;
/** A glossary term has a low frequency rank, but a low segmentation cost because it is likely in its own glossary. */
const TERM_RANK = 50_000;
const TERM_COST = Math.log(ZIPF_FACTOR * 2000);
const CASELESS_PAIR = /^[ -@\u3000-\u9fff]{2}/;
const CASED = /[a-z]/i;

/** The words of a lexicon, and the glossary terms whose vectors have been inferred. */
export class Vocabulary {
  readonly lexicon: Lexicon;
  readonly #terms = new Map<string, VocabularyEntry>();
  /** For each subword, the length of the longest term that starts with it, in UTF-16 code units. */
  readonly #maxTermLengths = new Map<string, number>();

  constructor(lexicon: Lexicon, terms: Iterable<readonly [key: string, vector: Float32Array]> = []) {
    this.lexicon = lexicon;
    for (const [key, vector] of terms) {
      if (lexicon.find(key) >= 0) continue;
      this.#terms.set(key, { vector, norm: norm(vector), rank: TERM_RANK, isTerm: true });
      const [first] = splitSubwords(key);
      this.#maxTermLengths.set(first, Math.max(key.length, this.#maxTermLengths.get(first) ?? 0));
    }
  }

  getEntry(row: number): VocabularyEntry {
    const { table, ranks } = this.lexicon;
    return { vector: table.row(row), norm: table.norms[row], rank: ranks[row] };
  }

  /** Looks up `key` exactly, else in lower or upper case. */
  lookUp(key: string): VocabularyEntry | undefined {
    const row = this.#findRowInAnyCase(key);
    return this.#terms.get(key) ?? (row < 0 ? undefined : this.getEntry(row));
  }

  /**
   * Segments a folded `text` by the Viterbi algorithm under a unigram model of this vocabulary, so that the tokens
   * match the table whichever segmenter produced it. `target` is treated as a word without a vector.
   */
  segment(text: string, target = ""): Token[] {
    const subwords = splitSubwords(text);
    const costs = new Float64Array(subwords.length + 1).fill(Infinity, 1);
    const starts = new Int32Array(subwords.length + 1);
    this.#forEachSpan(subwords, target, (key, start, end) => {
      const cost =
        costs[start] + (this.#getCost(key, target) ?? (end === start + 1 ? UNKNOWN_SUBWORD_COST : Infinity));
      if (cost < costs[end]) [costs[end], starts[end]] = [cost, start];
    });
    const tokens: Token[] = [];
    for (let end = subwords.length; end > 0; end = starts[end]) {
      const key = subwords.slice(starts[end], end).join("");
      tokens.push({ key, known: key === target ? undefined : this.lookUp(key) });
    }
    return tokens.reverse();
  }

  /** Returns the vocabulary words that are proper substrings of `key`, with their ranges of subwords. */
  substrings(key: string): { key: string; known: VocabularyEntry; start: number; end: number }[] {
    const found: ReturnType<Vocabulary["substrings"]> = [];
    this.#forEachSpan(splitSubwords(key), "", (part, start, end) => {
      const known = part === key ? this.#lookUpInOtherCase(key) : this.lookUp(part);
      if (known) found.push({ key: part, known, start, end });
    });
    return found;
  }

  #forEachSpan(subwords: string[], target: string, visit: (key: string, start: number, end: number) => void) {
    subwords.forEach((first, start) => {
      const maxTermLength = Math.max(
        this.#maxTermLengths.get(first) ?? 0,
        target.startsWith(first) ? target.length : 0,
      );
      const maxWordLength = this.#getMaxWordLength(first, subwords[start + 1] ?? "");
      let key = "";
      for (let end = start + 1; end <= subwords.length; end++) {
        const { length } = (key += subwords[end - 1]);
        const mayBeWord = end === start + 1 || (end - start <= MAX_WORD_SUBWORDS && length <= maxWordLength);
        if (!mayBeWord && length > maxTermLength) break;
        if (mayBeWord || key === target || this.#terms.has(key)) visit(key, start, end);
      }
    });
  }

  /** Most character pairs start no word, so longer spans need no look-up. Letters have no bound: their case may differ. */
  #getMaxWordLength(first: string, second: string): number {
    const pair = first + second;
    return CASELESS_PAIR.test(pair)
      ? this.lexicon.getMaxKeyLength(pair.charCodeAt(0), pair.charCodeAt(1))
      : Infinity;
  }

  #getCost(key: string, target: string): number | undefined {
    if (key === target || this.#terms.has(key)) return TERM_COST;
    const row = this.#findRowInAnyCase(key);
    return row < 0 ? undefined : Math.log(ZIPF_FACTOR * this.lexicon.ranks[row]);
  }

  #findRowInAnyCase(key: string): number {
    const row = this.lexicon.find(key);
    return row >= 0 ? row : this.#findRowInOtherCase(key);
  }

  #findRowInOtherCase(key: string): number {
    if (!CASED.test(key)) return -1;
    const rows = [key.toLowerCase(), key.toUpperCase()].map((other) =>
      other === key ? -1 : this.lexicon.find(other),
    );
    return rows.find((row) => row >= 0) ?? -1;
  }

  #lookUpInOtherCase(key: string): VocabularyEntry | undefined {
    const row = this.#findRowInOtherCase(key);
    return row < 0 ? undefined : this.getEntry(row);
  }
}
