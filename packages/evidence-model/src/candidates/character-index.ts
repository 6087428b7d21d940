import { hasLetter, splitSubwords, type Lexicon } from "@xinci/lexicon";
import { ensureCapacity } from "@xinci/vectors";

/** The id of a subword of one UTF-16 code unit is that code unit. Ids of longer subwords start here. */
const FIRST_LONG_ID = 2 ** 16;
const NO_ROWS = new Int32Array(0);

/** An inverted index from subwords to a table's frequent rows. Every posting list is in order of rank. */
export class CharacterIndex {
  readonly #longIds = new Map<string, number>();
  /** The rows of subword `id` are in `#rows` from `#starts[id]` to `#starts[id + 1]`. */
  readonly #starts: Uint32Array;
  readonly #rows: Int32Array;
  readonly #affixIds: Record<"first" | "last", Int32Array>;
  /** Scratch buffer, indexed by row. */
  readonly #marks: Uint8Array;

  constructor({ common, keys }: Lexicon) {
    this.#marks = new Uint8Array(keys.length);
    const { first, last } = (this.#affixIds = {
      first: new Int32Array(keys.length),
      last: new Int32Array(keys.length),
    });
    let pairs = new Uint32Array(4 * common.length);
    let size = 0;
    for (const row of common) {
      const subwords = splitSubwords(keys[row]);
      pairs = ensureCapacity(pairs, size + 2 * subwords.length);
      for (let index = 0; index < subwords.length; index++) {
        const id = (last[row] = this.#getId(subwords[index]) ?? this.#addLongId(subwords[index]));
        if (index === 0) first[row] = id;
        else if (subwords.indexOf(subwords[index]) < index) continue;
        pairs[size++] = id;
        pairs[size++] = row;
      }
    }

    // A counting sort, which fills each list from its end.
    const starts = (this.#starts = new Uint32Array(FIRST_LONG_ID + this.#longIds.size + 1));
    for (let index = 0; index < size; index += 2) starts[pairs[index]]++;
    for (let id = 1; id < starts.length; id++) starts[id] += starts[id - 1];
    this.#rows = new Int32Array(size / 2);
    for (let index = size - 2; index >= 0; index -= 2) this.#rows[--starts[pairs[index]]] = pairs[index + 1];
  }

  /** Returns the rows that contain `subword`; none for punctuation and numbers. */
  findRows(subword: string): Int32Array {
    const id = this.#getId(subword);
    if (id === undefined || !hasLetter(subword)) return NO_ROWS;
    return this.#rows.subarray(this.#starts[id], this.#starts[id + 1]);
  }

  findRowsByAffix(affix: "first" | "last", subword: string): Int32Array {
    const [ids, id] = [this.#affixIds[affix], this.#getId(subword)];
    const found = [];
    for (const row of this.findRows(subword)) if (ids[row] === id) found.push(row);
    return new Int32Array(found);
  }

  /** Returns the rows that contain both subwords. */
  findRowsWithBoth(first: string, second: string): number[] {
    const [marks, left, right] = [this.#marks, this.findRows(first), this.findRows(second)];
    const found = [];
    for (let index = 0; index < left.length; index++) marks[left[index]] = 1;
    for (let index = 0; index < right.length; index++) if (marks[right[index]]) found.push(right[index]);
    for (let index = 0; index < left.length; index++) marks[left[index]] = 0;
    return found;
  }

  #getId(subword: string): number | undefined {
    return subword.length === 1 ? subword.charCodeAt(0) : this.#longIds.get(subword);
  }

  #addLongId(subword: string): number {
    const id = FIRST_LONG_ID + this.#longIds.size;
    this.#longIds.set(subword, id);
    return id;
  }
}
