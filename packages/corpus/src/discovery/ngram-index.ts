import { NO_NODE, Trie } from "../trie.ts";
import { BOUNDARY, EXCLUDED_FLAG, ID_SHIFT, LENGTH_MASK, type TokenBlock } from "./token-block.ts";

const MAX_NGRAM_TOKENS = 8;
const ROOT = 0;
/** The fields of an n-gram's record. START and END delimit its occurrences in the array of offsets. */
const [START, END, LENGTH, DISTINCT_COUNT] = [0, 1, 2, 3];
const RECORD_LENGTH = 4;

export interface Ngram {
  /** The offsets of its occurrences in the block, in no particular order. */
  offsets: Int32Array;
  /** In code units. */
  length: number;
  /** The number of occurrences that are not excluded from statistics. */
  distinctCount: number;
}

/**
 * The frequent token n-grams of a block. They are found depth first, as in PrefixSpan: the occurrences of an
 * n-gram are a contiguous range of one array, which is sorted by the next token to give the longer n-grams.
 */
export class NgramIndex {
  readonly #tokens: Int32Array;
  readonly #offsets: Int32Array;
  readonly #minCount: number;
  readonly #trie = new Trie();
  /** The nodes below this number are prefixes of `requiredNgrams`. */
  readonly #requiredNodeCount: number;
  /** One record per trie node. */
  #records = new Int32Array(2 ** 16);
  /** By word id. All zero between calls of `#sortByNextId`. */
  readonly #bucketCursors: Int32Array;
  #sortBuffer = new Int32Array(0);

  /** Indexes the n-grams with at least `minCount` occurrences, and those in `requiredNgrams` with any. */
  constructor(
    block: TokenBlock,
    { minCount, requiredNgrams }: { minCount: number; requiredNgrams: Iterable<readonly number[]> },
  ) {
    this.#tokens = block.tokens;
    this.#offsets = block.offsetBuffer;
    this.#minCount = minCount;
    this.#bucketCursors = new Int32Array(block.idCount);
    for (const ids of requiredNgrams) ids.reduce((node, id) => this.#trie.addChild(node, id), ROOT);
    this.#requiredNodeCount = this.#trie.nodeCount;
    this.#indexUnigrams(block.length);
  }

  /** The number of tokens that are not excluded from statistics. */
  get tokenCount(): number {
    return this.#records[RECORD_LENGTH * ROOT + DISTINCT_COUNT];
  }

  /** Returns undefined if the n-gram of these word ids is not indexed. */
  findNgram(ids: readonly number[]): Ngram | undefined {
    const node = this.#findNode(ids, 0, ids.length);
    return this.#records[RECORD_LENGTH * node + END] ? this.#readNgram(node) : undefined;
  }

  /** The distinct count of the n-gram `ids[start, end)`, or 0 if it is not indexed. */
  getDistinctCount(ids: readonly number[], start: number, end: number): number {
    return this.#records[RECORD_LENGTH * this.#findNode(ids, start, end) + DISTINCT_COUNT] ?? 0;
  }

  *iterateNgrams(minDistinctCount: number): Generator<Ngram> {
    for (let node = ROOT + 1; node < this.#trie.nodeCount; node++) {
      if (this.#records[RECORD_LENGTH * node + DISTINCT_COUNT] >= minDistinctCount)
        yield this.#readNgram(node);
    }
  }

  #findNode(ids: readonly number[], start: number, end: number): number {
    let node = ROOT;
    for (let index = start; index < end && node !== NO_NODE; index++)
      node = this.#trie.findChild(node, ids[index]);
    return node;
  }

  #readNgram(node: number): Ngram {
    const [records, base] = [this.#records, RECORD_LENGTH * node];
    return {
      offsets: this.#offsets.subarray(records[base + START], records[base + END]),
      length: records[base + LENGTH],
      distinctCount: records[base + DISTINCT_COUNT],
    };
  }

  /** A counting sort from the block itself, which needs no second buffer. */
  #indexUnigrams(blockLength: number): void {
    const tokens = this.#tokens;
    const cursors = new Int32Array(this.#bucketCursors.length + 1);
    let tokenCount = 0;
    for (let offset = 0; offset < blockLength; offset += tokens[offset] & LENGTH_MASK || 1) {
      if (tokens[offset] === BOUNDARY) continue;
      cursors[(tokens[offset] >> ID_SHIFT) + 1]++;
      if ((tokens[offset] & EXCLUDED_FLAG) === 0) tokenCount++;
    }
    this.#records[RECORD_LENGTH * ROOT + DISTINCT_COUNT] = tokenCount;
    for (let id = 1; id < cursors.length; id++) cursors[id] += cursors[id - 1];
    for (let offset = 0; offset < blockLength; offset += tokens[offset] & LENGTH_MASK || 1) {
      if (tokens[offset] !== BOUNDARY) this.#offsets[cursors[tokens[offset] >> ID_SHIFT]++] = offset;
    }
    for (let id = 1; id < cursors.length; id++) {
      if (cursors[id] > cursors[id - 1]) this.#indexNgram(ROOT, id, cursors[id - 1], cursors[id], 0, 1);
    }
  }

  /** Indexes the n-gram `parent` + `id`, whose occurrences are `#offsets[start, end)`, and its extensions. */
  #indexNgram(
    parent: number,
    id: number,
    start: number,
    end: number,
    parentLength: number,
    depth: number,
  ): void {
    const node =
      end - start >= this.#minCount ? this.#trie.addChild(parent, id) : this.#trie.findChild(parent, id);
    if (node === NO_NODE) return;
    const length = parentLength + (this.#tokens[this.#offsets[start] + parentLength] & LENGTH_MASK);
    const distinctCount = this.#gatherNextIds(start, end, length);
    this.#writeRecord(node, [start, end, length, distinctCount]);
    if (depth === MAX_NGRAM_TOKENS) return;

    const buckets = this.#sortByNextId(start, end);
    const minBucketSize = node < this.#requiredNodeCount ? 1 : this.#minCount;
    for (let index = 0, bucketStart = start; index < buckets.length; index += 2) {
      const nextId = buckets[index];
      const bucketEnd = buckets[index + 1];
      if (nextId !== BOUNDARY && bucketEnd - bucketStart >= minBucketSize) {
        this.#indexNgram(node, nextId, bucketStart, bucketEnd, length, depth + 1);
      }
      bucketStart = bucketEnd;
    }
  }

  /**
   * Fills `#sortBuffer` with the offset and the next word id of each occurrence, and returns the distinct count.
   * The loop has no branch, so that its cache misses overlap.
   */
  #gatherNextIds(start: number, end: number, length: number): number {
    if (this.#sortBuffer.length < 2 * (end - start)) this.#sortBuffer = new Int32Array(3 * (end - start));
    const tokens = this.#tokens;
    const offsets = this.#offsets;
    const buffer = this.#sortBuffer;
    let flagSum = 0;
    for (let index = start, target = 0; index < end; index++, target += 2) {
      const offset = offsets[index];
      flagSum += tokens[offset] & EXCLUDED_FLAG;
      buffer[target] = offset;
      buffer[target + 1] = tokens[offset + length] >> ID_SHIFT;
    }
    return end - start - flagSum / EXCLUDED_FLAG;
  }

  /** A counting sort of `#sortBuffer` into `#offsets[start, end)`. Returns each bucket's id and end, interleaved. */
  #sortByNextId(start: number, end: number): number[] {
    const offsets = this.#offsets;
    const cursors = this.#bucketCursors;
    const buffer = this.#sortBuffer;
    const bufferEnd = 2 * (end - start);
    const buckets: number[] = [];
    for (let source = 1; source < bufferEnd; source += 2) {
      if (cursors[buffer[source]]++ === 0) buckets.push(buffer[source], 0);
    }
    for (let index = 0, bucketStart = start; index < buckets.length; index += 2) {
      buckets[index + 1] = bucketStart + cursors[buckets[index]];
      cursors[buckets[index]] = bucketStart;
      bucketStart = buckets[index + 1];
    }
    for (let source = 0; source < bufferEnd; source += 2)
      offsets[cursors[buffer[source + 1]]++] = buffer[source];
    for (let index = 0; index < buckets.length; index += 2) cursors[buckets[index]] = 0;
    return buckets;
  }

  #writeRecord(node: number, record: readonly number[]): void {
    if (RECORD_LENGTH * node >= this.#records.length) {
      const records = new Int32Array(2 * RECORD_LENGTH * node);
      records.set(this.#records);
      this.#records = records;
    }
    this.#records.set(record, RECORD_LENGTH * node);
  }
}
