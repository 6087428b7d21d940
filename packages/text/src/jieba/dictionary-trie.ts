import { readCppJiebaDictionary, TOTAL_FREQUENCY, type DictionaryEntry } from "./dictionary.ts";

export const ROOT_NODE = 1;
export const NO_NODE = 0;
/** jieba's dictionary has about 500,000 distinct prefixes, so the hash table is half full. */
const SLOT_BITS = 20;
const SLOT_COUNT = 2 ** SLOT_BITS;

/** A trie over UTF-16 code units. A node is a slot of an open-addressing hash table keyed by (parent, code unit). */
export class DictionaryTrie {
  /** The log probability of the word that ends at each node, or 0 where no word ends. */
  readonly logProbabilities = new Float64Array(SLOT_COUNT);
  readonly #parents = new Int32Array(SLOT_COUNT);
  readonly #codeUnits = new Uint16Array(SLOT_COUNT);
  readonly #tagIndices = new Uint8Array(SLOT_COUNT);
  readonly #tags: (string | undefined)[] = [undefined];

  constructor(entries: Iterable<DictionaryEntry>) {
    // No slot that `NO_NODE` or `ROOT_NODE` would index is ever free.
    this.#parents.fill(-1, 0, ROOT_NODE + 1);
    for (const { word, frequency, tag } of entries) {
      let node = ROOT_NODE;
      for (let index = 0; index < word.length; index++) {
        const slot = this.#findSlot(node, word.charCodeAt(index));
        this.#parents[slot] = node;
        this.#codeUnits[slot] = word.charCodeAt(index);
        node = slot;
      }
      if (!this.#tags.includes(tag)) this.#tags.push(tag);
      this.#tagIndices[node] = this.#tags.indexOf(tag);
      this.logProbabilities[node] = Math.log(frequency / TOTAL_FREQUENCY);
    }
  }

  findChild(parent: number, codeUnit: number): number {
    const slot = this.#findSlot(parent, codeUnit);
    return this.#parents[slot] === NO_NODE ? NO_NODE : slot;
  }

  findTag(word: string): string | undefined {
    let node = ROOT_NODE;
    for (let index = 0; index < word.length && node !== NO_NODE; index++) {
      node = this.findChild(node, word.charCodeAt(index));
    }
    return this.#tags[this.#tagIndices[node]];
  }

  /** The slot that holds the key, or the free slot where it belongs. */
  #findSlot(parent: number, codeUnit: number): number {
    let slot = (Math.imul(parent, 0x9e3779b1) + Math.imul(codeUnit, 0x85ebca6b)) >>> (32 - SLOT_BITS);
    while (
      this.#parents[slot] !== NO_NODE &&
      (this.#parents[slot] !== parent || this.#codeUnits[slot] !== codeUnit)
    ) {
      slot = (slot + 1) & (SLOT_COUNT - 1);
    }
    return slot;
  }
}

let trie: DictionaryTrie | undefined;

export function loadDictionaryTrie(): DictionaryTrie {
  return (trie ??= new DictionaryTrie(readCppJiebaDictionary()));
}
