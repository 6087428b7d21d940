import { foldScript, type GlossaryEntry } from "@xinci/text";

/** Character n-grams up to this length are stored. A longer key matches if all of its n-grams do. */
const MAX_NGRAM_LENGTH = 4;
const BITS_PER_CHARACTER = 512;
const [MIN_BITS_LOG2, MAX_BITS_LOG2] = [20, 28];
const SECOND_HASH = 0x85ebca6b;

/** Tests whether a key occurs in a glossary, in any script and letter case. False positives are possible. */
export class SubstringBloomFilter {
  readonly #bits: Int32Array;
  readonly #shift: number;

  constructor(entries: readonly GlossaryEntry[]) {
    let characters = 0;
    for (const entry of entries) for (const text of collectTexts(entry)) characters += text.length;
    const log2 = Math.ceil(Math.log2(characters * BITS_PER_CHARACTER));
    this.#shift = 32 - Math.min(MAX_BITS_LOG2, Math.max(MIN_BITS_LOG2, log2));
    this.#bits = new Int32Array(2 ** (32 - this.#shift) / 32);
    for (const entry of entries)
      for (const text of collectTexts(entry)) this.#add(foldScript(text).toUpperCase());
  }

  hasKey(key: string): boolean {
    const text = key.toUpperCase();
    const ngramLength = Math.min(MAX_NGRAM_LENGTH, text.length);
    for (let start = 0; ngramLength > 0 && start + ngramLength <= text.length; start++) {
      let hash = 0;
      for (let index = start; index < start + ngramLength; index++)
        hash = updateHash(hash, text.charCodeAt(index));
      if (!this.#has(hash) || !this.#has(Math.imul(hash, SECOND_HASH))) return false;
    }
    return true;
  }

  hasEntry(entry: GlossaryEntry): boolean {
    return collectTexts(entry).every((text) => this.hasKey(foldScript(text)));
  }

  #add(text: string): void {
    for (let start = 0; start < text.length; start++) {
      for (let index = start, hash = 0; index < Math.min(start + MAX_NGRAM_LENGTH, text.length); index++) {
        this.#set((hash = updateHash(hash, text.charCodeAt(index))));
        this.#set(Math.imul(hash, SECOND_HASH));
      }
    }
  }

  #set(hash: number): void {
    const bit = hash >>> this.#shift;
    this.#bits[bit >>> 5] |= 1 << bit;
  }

  #has(hash: number): boolean {
    const bit = hash >>> this.#shift;
    return (this.#bits[bit >>> 5] & (1 << bit)) !== 0;
  }
}

function collectTexts({ word, definitions, examples = [], aliases = [] }: GlossaryEntry): string[] {
  return [word, ...aliases, ...definitions, ...examples];
}

function updateHash(hash: number, code: number): number {
  return Math.imul(hash ^ (hash >>> 15) ^ code, 0x9e3779b1);
}
