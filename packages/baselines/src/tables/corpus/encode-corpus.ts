import { XinciError } from "@xinci/io";
import { MAX_WORDS } from "@xinci/vectors";
import { MAX_SENTENCE_LENGTH, MAX_TOKEN_LENGTH, MAX_TOKENS } from "../limits.ts";
import { WordCounter } from "./word-counter.ts";

/** The maximum length of a batch, which is the input of one training step. */
export const BATCH_LENGTH = 2 ** 16;
export const END_OF_SENTENCE = -1;

const TINY_CORPUS_TOKENS = 10_000;
const DEFAULT_MIN_COUNT = 5;

export interface EncodedCorpus {
  /** By frequency, then by first appearance. */
  words: string[];
  counts: Uint32Array;
  /** Complete sentences, as indices into `words`, each followed by END_OF_SENTENCE. */
  batches: Int32Array[];
  /** The token count, including dropped words. */
  tokens: number;
  minCount: number;
}

const IS_SEPARATOR = new Uint8Array(2 ** 16).map((_, code) =>
  Number(/[\s\p{Cc}]/u.test(String.fromCharCode(code))),
);

class CorpusEncoder {
  readonly counter = new WordCounter();
  readonly batches: Int32Array[] = [];
  tokens = 0;
  readonly #batch = new Int32Array(BATCH_LENGTH);
  #length = 0;
  #sentenceStart = 0;

  addLine(line: string): void {
    for (let start = 0, end = 0; start < line.length; start = ++end) {
      while (end < line.length && IS_SEPARATOR[line.charCodeAt(end)] === 0) end++;
      if (end === start || end - start > MAX_TOKEN_LENGTH) continue;
      this.#batch[this.#length++] = this.counter.add(line, start, end);
      if (this.#length - this.#sentenceStart === MAX_SENTENCE_LENGTH) this.#endSentence();
    }
    this.#endSentence();
  }

  endBatch(): void {
    if (this.#length > 0) this.batches.push(this.#batch.slice(0, this.#length));
    this.#length = this.#sentenceStart = 0;
  }

  #endSentence(): void {
    if (this.#length === this.#sentenceStart) return;
    this.tokens += this.#length - this.#sentenceStart;
    if (this.tokens > MAX_TOKENS)
      throw new XinciError(
        "CORPUS_TOO_LARGE",
        `The corpus has more than ${MAX_TOKENS} tokens. Use a part of it.`,
        { details: { limit: MAX_TOKENS } },
      );
    this.#batch[this.#length++] = END_OF_SENTENCE;
    this.#sentenceStart = this.#length;
    if (this.#length + MAX_SENTENCE_LENGTH >= BATCH_LENGTH) this.endBatch();
  }
}

/** Rewrites a batch in place. Removes words without a rank, and sentences with fewer than two remaining words. */
function remapToRanks(batch: Int32Array, ranks: Int32Array): Int32Array {
  let length = 0;
  let sentenceStart = 0;
  for (let i = 0; i < batch.length; i++) {
    if (batch[i] !== END_OF_SENTENCE) {
      if (ranks[batch[i]] >= 0) batch[length++] = ranks[batch[i]];
    } else if (length - sentenceStart < 2) {
      length = sentenceStart;
    } else {
      batch[length++] = END_OF_SENTENCE;
      sentenceStart = length;
    }
  }
  return batch.subarray(0, length);
}

/** Reads lines of space-separated words once, and stores them as word ids for all epochs. */
export async function encodeCorpus(
  lines: AsyncIterable<string[]> | Iterable<string[]>,
  minCount?: number,
): Promise<EncodedCorpus> {
  const encoder = new CorpusEncoder();
  for await (const lineBatch of lines) for (const line of lineBatch) encoder.addLine(line);
  encoder.endBatch();
  const { counter, tokens } = encoder;
  if (tokens === 0)
    throw new XinciError(
      "CORPUS_EMPTY",
      `The corpus has no words. Provide text with one sentence or paragraph per line.`,
    );
  minCount ??= tokens < TINY_CORPUS_TOKENS ? 1 : DEFAULT_MIN_COUNT;

  const kept: number[] = [];
  for (let word = 0; word < counter.size; word++) if (counter.counts[word] >= minCount) kept.push(word);
  if (kept.length < 2 || kept.length > MAX_WORDS) {
    const remedy = kept.length < 2 ? "Provide more text, or lower" : "Raise";
    throw new XinciError(
      "VOCABULARY_SIZE",
      `${kept.length} of the corpus's ${counter.size} distinct words reach the minimum count of ${minCount}, but a table needs 2 to ${MAX_WORDS}. ${remedy} the minimum count.`,
      { details: { wordCount: kept.length, minCount, limit: MAX_WORDS } },
    );
  }
  kept.sort((a, b) => counter.counts[b] - counter.counts[a]);
  const ranks = new Int32Array(counter.size).fill(-1);
  kept.forEach((word, rank) => (ranks[word] = rank));

  const batches = encoder.batches
    .map((batch) => remapToRanks(batch, ranks))
    .filter((batch) => batch.length > 0);
  if (batches.length === 0) {
    throw new XinciError(
      "CORPUS_EMPTY",
      `No line of the corpus has two words. Provide one sentence or paragraph per line, not a list of words.`,
    );
  }
  const words = kept.map((word) => counter.word(word));
  return { words, counts: Uint32Array.from(kept, (word) => counter.counts[word]), batches, tokens, minCount };
}
