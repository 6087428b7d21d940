export const NO_NODE = -1;

const SLOT_LENGTH = 3;
const INITIAL_SLOT_BITS = 12;
const MAX_LOAD_FACTOR = 0.7;
/** The Bloom filter has 2^FILTER_BITS_PER_SLOT_LOG2 bits for each slot. */
const FILTER_BITS_PER_SLOT_LOG2 = 3;

/** A trie over integer symbols, stored as an open-addressing hash table of (parent, symbol, child) edges. */
export class Trie {
  #slotBits = INITIAL_SLOT_BITS;
  #slots = new Int32Array(SLOT_LENGTH << INITIAL_SLOT_BITS);
  /** Most look-ups fail. This Bloom filter fits in the processor's cache, and rejects them without reading a slot. */
  #filter = createFilter(INITIAL_SLOT_BITS);
  #edgeCount = 0;
  readonly #rootCount: number;

  /** The nodes from 0 to `rootCount` - 1 are roots. Other nodes are numbered consecutively as they are added. */
  constructor(rootCount = 1) {
    this.#rootCount = rootCount;
  }

  get nodeCount(): number {
    return this.#rootCount + this.#edgeCount;
  }

  /** Returns NO_NODE if there is no such edge. */
  findChild(parent: number, symbol: number): number {
    const hash = hashEdge(parent, symbol);
    const bit = hash >>> (32 - FILTER_BITS_PER_SLOT_LOG2 - this.#slotBits);
    if ((this.#filter[bit >> 5] & (1 << bit)) === 0) return NO_NODE;
    return this.#slots[this.#findSlot(hash, parent, symbol) + 2] || NO_NODE;
  }

  /** Returns the child, which is created if necessary. */
  addChild(parent: number, symbol: number): number {
    const existingChild = this.findChild(parent, symbol);
    if (existingChild !== NO_NODE) return existingChild;
    const child = this.nodeCount;
    this.#insertEdge(parent, symbol, child);
    if (++this.#edgeCount > MAX_LOAD_FACTOR * 2 ** this.#slotBits) this.#doubleCapacity();
    return child;
  }

  /** The offset of the edge's slot, or of the empty slot where it belongs. A child of 0 marks an empty slot. */
  #findSlot(hash: number, parent: number, symbol: number): number {
    const slots = this.#slots;
    let slot = (hash >>> (32 - this.#slotBits)) * SLOT_LENGTH;
    while (slots[slot + 2] !== 0 && (slots[slot] !== parent || slots[slot + 1] !== symbol)) {
      slot += SLOT_LENGTH;
      if (slot === slots.length) slot = 0;
    }
    return slot;
  }

  #insertEdge(parent: number, symbol: number, child: number): void {
    const hash = hashEdge(parent, symbol);
    const bit = hash >>> (32 - FILTER_BITS_PER_SLOT_LOG2 - this.#slotBits);
    this.#filter[bit >> 5] |= 1 << bit;
    const slot = this.#findSlot(hash, parent, symbol);
    this.#slots[slot] = parent;
    this.#slots[slot + 1] = symbol;
    this.#slots[slot + 2] = child;
  }

  #doubleCapacity(): void {
    const previous = this.#slots;
    this.#slots = new Int32Array(SLOT_LENGTH << ++this.#slotBits);
    this.#filter = createFilter(this.#slotBits);
    for (let slot = 0; slot < previous.length; slot += SLOT_LENGTH) {
      if (previous[slot + 2] !== 0) this.#insertEdge(previous[slot], previous[slot + 1], previous[slot + 2]);
    }
  }
}

function hashEdge(parent: number, symbol: number): number {
  return Math.imul(Math.imul(parent, 0x85ebca6b) ^ symbol, 0x9e3779b1);
}

function createFilter(slotBits: number): Int32Array {
  return new Int32Array(2 ** (slotBits + FILTER_BITS_PER_SLOT_LOG2) / 32);
}
