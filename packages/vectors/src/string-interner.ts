const INITIAL_CAPACITY = 1024;

/** `values`, or a longer copy of it with a capacity of at least `length`. */
export function ensureCapacity<Values extends Uint16Array | Uint32Array>(
  values: Values,
  length: number,
): Values {
  if (length <= values.length) return values;
  const larger = new (values.constructor as new (length: number) => Values)(
    Math.max(length, 2 * values.length),
  );
  larger.set(values);
  return larger;
}

function hashString(text: string, start: number, end: number): number {
  let hash = end - start;
  for (let i = start; i < end; i++) {
    hash = Math.imul(hash ^ text.charCodeAt(i), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

/** Assigns IDs to words in order of first occurrence. It stores them outside the JavaScript heap, where millions of strings would slow garbage collection. */
export class StringInterner {
  size = 0;
  /** Open addressing, at most half full. A slot is a hash and a word's ID plus one. */
  #slots: Int32Array;
  #starts: Uint32Array;
  #codeUnits = new Uint16Array(INITIAL_CAPACITY);

  /** `expectedSize` words fit without rehashing. */
  constructor(expectedSize = 0) {
    const capacity = 2 ** Math.ceil(Math.log2(Math.max(expectedSize, INITIAL_CAPACITY)));
    this.#slots = new Int32Array(4 * capacity);
    this.#starts = new Uint32Array(capacity + 1);
  }

  /** The ID of `text.slice(start, end)`. A new word's ID is the previous `size`. */
  add(text: string, start = 0, end = text.length): number {
    const hash = hashString(text, start, end);
    const slot = this.#findSlot(hash, text, start, end);
    if (this.#slots[slot + 1] !== 0) return this.#slots[slot + 1] - 1;
    this.#slots[slot] = hash;
    this.#slots[slot + 1] = this.size + 1;
    return this.#appendWord(text, start, end);
  }

  /** The word's ID, or -1. */
  find(word: string): number {
    return this.#slots[this.#findSlot(hashString(word, 0, word.length), word, 0, word.length) + 1] - 1;
  }

  word(id: number): string {
    return String.fromCharCode(...this.#codeUnits.subarray(this.#starts[id], this.#starts[id + 1]));
  }

  /** The slot that holds the word, or the empty slot for it. */
  #findSlot(hash: number, text: string, start: number, end: number): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = hash & mask;
    while (
      slots[slot + 1] !== 0 &&
      !(slots[slot] === hash && this.#matchesWord(slots[slot + 1] - 1, text, start, end))
    )
      slot = (slot + 2) & mask;
    return slot;
  }

  #matchesWord(id: number, text: string, start: number, end: number): boolean {
    let offset = this.#starts[id];
    if (this.#starts[id + 1] - offset !== end - start) return false;
    for (let i = start; i < end; i++) if (this.#codeUnits[offset++] !== text.charCodeAt(i)) return false;
    return true;
  }

  #appendWord(text: string, start: number, end: number): number {
    const id = this.size++;
    let offset = this.#starts[id];
    const codeUnits = (this.#codeUnits = ensureCapacity(this.#codeUnits, offset + end - start));
    for (let i = start; i < end; i++) codeUnits[offset++] = text.charCodeAt(i);
    (this.#starts = ensureCapacity(this.#starts, this.size + 1))[this.size] = offset;
    if (4 * this.size > this.#slots.length) this.#growSlots();
    return id;
  }

  #growSlots(): void {
    const oldSlots = this.#slots;
    const slots = (this.#slots = new Int32Array(2 * oldSlots.length));
    const mask = slots.length - 2;
    for (let oldSlot = 0; oldSlot < oldSlots.length; oldSlot += 2) {
      if (oldSlots[oldSlot + 1] === 0) continue;
      let slot = oldSlots[oldSlot] & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = oldSlots[oldSlot];
      slots[slot + 1] = oldSlots[oldSlot + 1];
    }
  }
}
