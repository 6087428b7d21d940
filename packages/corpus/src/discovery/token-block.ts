import { MAX_CORPUS_LINE_LENGTH } from "@xinci/text";
import { hashCodeUnits, isAlphanumeric, isDigit, isHan, writeFoldedText } from "../code-units.ts";
import type { Segmenter } from "../segmenter.ts";
import { NO_NODE } from "../trie.ts";
import { cleanUsage, findUsageRange } from "../usage-range.ts";

// A token is packed into 32 bits: its word id, whether it is excluded from the statistics, and its length.
export const ID_SHIFT = 6;
export const EXCLUDED_FLAG = 1 << 5;
export const LENGTH_MASK = EXCLUDED_FLAG - 1;
/** The token at punctuation, spaces and numbers, which no discovered word contains. */
export const BOUNDARY = 0;

const SENTENCE_SEPARATOR = 0x0a;
const HYPHEN = 0x2d;
const SENTENCE_HASH_BITS = 22;
/** Bounds the trie nodes that unknown Latin words add, since a corpus may have any number of identifiers. */
const MAX_LATIN_NODES = 2 ** 20;

/** A bounded part of a corpus, segmented, in memory. */
export class TokenBlock {
  /** Each token, at the offsets of its first and last code unit. Offset 0 and sentence ends hold BOUNDARY. */
  readonly tokens: Int32Array;
  /** Working memory for the block's `NgramIndex`, allocated once for all blocks. */
  readonly offsetBuffer: Int32Array;
  length = 1;
  /** The original text as UTF-16LE. */
  readonly #text: Buffer;
  readonly #textCodes: Uint16Array;
  readonly #segmenter: Segmenter;
  readonly #maxNodeCount: number;
  readonly #codes = new Uint16Array(MAX_CORPUS_LINE_LENGTH + 2);
  /** A direct-mapped cache from the hash of a sentence to its last offset. */
  readonly #sentenceOffsets = new Int32Array(2 ** SENTENCE_HASH_BITS);

  /** `capacity` is in code units. */
  constructor(segmenter: Segmenter, capacity: number) {
    this.#segmenter = segmenter;
    this.#maxNodeCount = segmenter.trie.nodeCount + MAX_LATIN_NODES;
    this.tokens = new Int32Array(capacity + MAX_CORPUS_LINE_LENGTH + 1);
    this.offsetBuffer = new Int32Array(this.tokens.length);
    this.#textCodes = new Uint16Array(this.tokens.length);
    this.#textCodes[0] = SENTENCE_SEPARATOR;
    this.#text = Buffer.from(this.#textCodes.buffer);
  }

  /** An upper bound on the word ids in `tokens`. */
  get idCount(): number {
    return this.#segmenter.trie.nodeCount;
  }

  clear(): void {
    this.tokens.fill(BOUNDARY, 0, this.length);
    this.#sentenceOffsets.fill(0);
    this.length = 1;
  }

  /** Requires `length` to be at most the capacity. A repeated sentence is counted, but excluded from statistics. */
  appendSentence(sentence: string): void {
    const { tokens, length: start } = this;
    const codes = this.#codes;
    writeFoldedText(sentence, codes);
    codes[sentence.length] = codes[sentence.length + 1] = 0;
    this.#text.write(sentence, 2 * start, "utf16le");
    this.#textCodes[start + sentence.length] = SENTENCE_SEPARATOR;

    const previousStart = this.#findPreviousOccurrence(sentence.length);
    if (previousStart > 0) {
      for (let offset = 0; offset < sentence.length; offset++) {
        const token = tokens[previousStart + offset];
        tokens[start + offset] = token && token | EXCLUDED_FLAG;
      }
    } else {
      for (let offset = 0; offset < sentence.length;) {
        if (isHan(codes[offset])) offset = this.#appendHanRun(offset);
        else if (isAlphanumeric(codes[offset])) offset = this.#appendLatinRun(offset);
        else offset++;
      }
    }
    this.length += sentence.length + 1;
  }

  /** The word ids of a range that holds no BOUNDARY. */
  readIds(start: number, end: number): number[] {
    const ids = [];
    for (let offset = start; offset < end; offset += this.tokens[offset] & LENGTH_MASK) {
      ids.push(this.tokens[offset] >> ID_SHIFT);
    }
    return ids;
  }

  readText(start: number, end: number): string {
    return this.#text.toString("utf16le", 2 * start, 2 * end);
  }

  /** The usage of the word in a range of the block, or undefined if its sentence is too short. */
  readUsage(start: number, end: number): string | undefined {
    const sentenceStart = this.#textCodes.lastIndexOf(SENTENCE_SEPARATOR, start) + 1;
    const sentenceEnd = this.#textCodes.indexOf(SENTENCE_SEPARATOR, end);
    const range = findUsageRange(sentenceEnd - sentenceStart, [start - sentenceStart, end - sentenceStart]);
    return range && cleanUsage(this.readText(sentenceStart + range[0], sentenceStart + range[1]));
  }

  /** The offset of an earlier sentence that equals the one being appended, or 0. */
  #findPreviousOccurrence(sentenceLength: number): number {
    const slot = hashCodeUnits(this.#codes, 0, sentenceLength) >>> (32 - SENTENCE_HASH_BITS);
    const previousStart = this.#sentenceOffsets[slot];
    this.#sentenceOffsets[slot] = this.length;
    for (let offset = 0; offset <= sentenceLength; offset++) {
      if (this.#textCodes[previousStart + offset] !== this.#textCodes[this.length + offset]) return 0;
    }
    return previousStart;
  }

  /** Returns the end of the run. */
  #appendHanRun(start: number): number {
    let end = start + 1;
    while (isHan(this.#codes[end])) end++;
    this.#segmenter.segment(this.#codes, start, end);
    const { wordIds, wordLengths } = this.#segmenter;
    for (let offset = start; offset < end; offset += wordLengths[offset]) {
      this.#writeToken(offset, wordLengths[offset], wordIds[offset], 0);
    }
    return end;
  }

  /** Returns the end of the run of letters, digits and inner hyphens, which is one token. */
  #appendLatinRun(start: number): number {
    const codes = this.#codes;
    let [end, isNumber] = [start, true];
    while (
      isAlphanumeric(codes[end]) ||
      (!isNumber && codes[end] === HYPHEN && isAlphanumeric(codes[end + 1]))
    ) {
      if (!isDigit(codes[end++])) isNumber = false;
    }
    if (isNumber || end - start > LENGTH_MASK) return end;
    const id =
      this.idCount < this.#maxNodeCount
        ? this.#segmenter.internWord(codes, start, end)
        : this.#segmenter.findWordId(codes, start, end);
    // A run with no Chinese character within two code units is part of a URL or of foreign text.
    const isNearHan = [start - 2, start - 1, end, end + 1].some((offset) => isHan(codes[offset]));
    if (id !== NO_NODE) this.#writeToken(start, end - start, id, isNearHan ? 0 : EXCLUDED_FLAG);
    return end;
  }

  #writeToken(offset: number, length: number, id: number, flags: number): void {
    if (length > LENGTH_MASK) return;
    const token = (id << ID_SHIFT) | flags | length;
    this.tokens[this.length + offset] = token;
    this.tokens[this.length + offset + length - 1] = token;
  }
}
