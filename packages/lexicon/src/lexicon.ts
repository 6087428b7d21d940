import { foldScript } from "@xinci/text";
import type { VectorTable } from "@xinci/vectors";
import { MAX_FREQUENT_WORDS, reorderByFrequency } from "./frequency-order.ts";
import { addScaled, dot } from "./vector-math.ts";

const RARE_FRACTION = 0.2;
const PAIR_BITS = 19;

export interface LexiconOptions {
  /** Common Chinese words, the most frequent first. They rank a table that is not sorted by frequency. */
  frequentWords?: readonly string[];
  /** For a subset of a larger table: each row's index in the full table, and the norms of the omitted rows, in order. */
  excerpt?: { rows: Int32Array; omittedNorms: Float32Array };
}

/**
 * A table with frequency ranks and summary statistics. Words are looked up by key, their spelling after `foldScript`.
 * If several spellings have one key, it resolves to the most frequent. Rows with a zero vector are treated as absent.
 */
export class Lexicon {
  readonly table: VectorTable;
  /** Each row's key. */
  readonly keys: readonly string[];
  /** Each row's frequency rank, from 1. */
  readonly ranks: Int32Array;
  /** False if the table's order is not that of frequency, so that the ranks are estimates. */
  readonly sorted: boolean;
  /** Rows from the most frequent to the rarest. */
  readonly #order: Int32Array;
  /** Keys that resolve to a row with another spelling. */
  readonly #aliases: Map<string, number>;
  readonly #omittedNorms: Float32Array;
  readonly #hidden: ReadonlySet<string>;
  #common: Int32Array | undefined;
  #mean: Float32Array | undefined;
  #rareWordNorm: number | undefined;
  #maxKeyLengths: Uint16Array | undefined;

  private constructor(source: LexiconParts, hidden: ReadonlySet<string>) {
    ({ table: this.table, keys: this.keys, ranks: this.ranks, sorted: this.sorted } = source);
    this.#order = source.order;
    this.#aliases = source.aliases;
    this.#omittedNorms = source.omittedNorms;
    this.#hidden = hidden;
  }

  static from(table: VectorTable, { frequentWords = [], excerpt }: LexiconOptions = {}): Lexicon {
    const keys = table.words.map((word) => foldScript(word));
    let order = new Int32Array(keys.length).map((_, row) => row);
    let ranks = rankRows(order, excerpt?.rows);
    let aliases = findAliases({ table, keys, order, ranks });

    const reordered = reorderByFrequency(keys, frequentWords, (word) => {
      const key = foldScript(word);
      return aliases.get(key) ?? table.indexOf(key);
    });
    if (reordered) {
      order = Int32Array.from(reordered);
      ranks = rankRows(order, excerpt?.rows);
      aliases = findAliases({ table, keys, order, ranks });
    }
    const omittedNorms = excerpt?.omittedNorms ?? new Float32Array(0);
    return new Lexicon({ table, keys, order, ranks, aliases, omittedNorms, sorted: !reordered }, new Set());
  }

  /** Returns a view that hides `words`, in either script, from look-ups and statistics. */
  without(words: Iterable<string>): Lexicon {
    const hidden = new Set(this.#hidden);
    for (const word of words) hidden.add(foldScript(word));
    const { table, keys, ranks, sorted } = this;
    const [order, aliases, omittedNorms] = [this.#order, this.#aliases, this.#omittedNorms];
    return new Lexicon({ table, keys, ranks, sorted, order, aliases, omittedNorms }, hidden);
  }

  get dimension(): number {
    return this.table.dimension;
  }

  /** Returns the row that `key` resolves to, or -1. */
  find(key: string): number {
    const row = this.#aliases.get(key) ?? this.table.indexOf(key);
    return row < 0 || this.table.norms[row] === 0 || this.#hidden.has(key) ? -1 : row;
  }

  /** Returns an upper bound on the length of keys that start with the UTF-16 code units `first` and `second`. */
  getMaxKeyLength(first: number, second: number): number {
    if (!this.#maxKeyLengths) {
      this.#maxKeyLengths = new Uint16Array(2 ** PAIR_BITS);
      for (const key of this.keys) {
        const slot = hashCharacterPair(key.charCodeAt(0), key.charCodeAt(1));
        this.#maxKeyLengths[slot] = Math.max(this.#maxKeyLengths[slot], key.length);
      }
    }
    return this.#maxKeyLengths[hashCharacterPair(first, second)];
  }

  /** Returns the row with the exact spelling of `word`, else the row of its key, else -1. */
  rowOf(word: string): number {
    const [exact, folded] = [this.table.indexOf(word), this.find(foldScript(word))];
    return folded >= 0 && exact >= 0 && this.table.norms[exact] > 0 ? exact : folded;
  }

  /** The rows of the `MAX_FREQUENT_WORDS` most frequent keys, in order of rank. */
  get common(): Int32Array {
    return (this.#common ??= this.#order
      .subarray(0, MAX_FREQUENT_WORDS)
      .filter((row) => this.find(this.keys[row]) === row));
  }

  /** The mean of the unit vectors of the `common` rows. */
  get mean(): Float32Array {
    return (this.#mean ??= this.table.sumUnitRows(this.common).map((sum) => sum / (this.common.length || 1)));
  }

  /** The root mean square norm of a unit vector after subtracting `mean`. */
  get centredNorm(): number {
    return Math.sqrt(Math.max(1 - dot(this.mean, this.mean), 1e-6));
  }

  /** Returns the unit vector of `row` minus `mean`. */
  getCentredVector(row: number): Float32Array {
    return addScaled(
      addScaled(new Float32Array(this.dimension), this.mean, -1),
      this.table.row(row),
      1 / this.table.norms[row],
    );
  }

  /** Returns the median norm of the rarest fifth of the rows. */
  getRareWordNorm(): number {
    return (this.#rareWordNorm ??= this.#computeRareWordNorm());
  }

  #computeRareWordNorm(): number {
    const { ranks, keys } = this;
    const { norms } = this.table;
    const byRank = new Float32Array(ranks.length + this.#omittedNorms.length).fill(-1);
    ranks.forEach((rank, row) => (byRank[rank - 1] = this.#hidden.has(keys[row]) ? 0 : norms[row]));
    for (let index = 0, next = 0; index < byRank.length; index++)
      if (byRank[index] < 0) byRank[index] = this.#omittedNorms[next++];
    const rare = byRank.subarray(Math.floor(byRank.length * (1 - RARE_FRACTION))).filter(Boolean);
    const candidateNorms = rare.length > 0 ? rare : byRank.filter(Boolean);
    return candidateNorms.sort()[candidateNorms.length >> 1] ?? 1;
  }
}

interface LexiconParts {
  table: VectorTable;
  keys: readonly string[];
  order: Int32Array;
  ranks: Int32Array;
  aliases: Map<string, number>;
  omittedNorms: Float32Array;
  sorted: boolean;
}

function hashCharacterPair(first: number, second: number): number {
  return Math.imul((first << 16) | second, 0x9e3779b1) >>> (32 - PAIR_BITS);
}

/** A subset omits only rare rows, which keep their table order, so each omitted row adds 1 to the ranks after it. */
function rankRows(order: Int32Array, fullTableRows?: Int32Array): Int32Array {
  const ranks = new Int32Array(order.length);
  order.forEach((row, position) => {
    const omittedBefore = fullTableRows && position >= MAX_FREQUENT_WORDS ? fullTableRows[row] - row : 0;
    ranks[row] = position + 1 + omittedBefore;
  });
  return ranks;
}

function findAliases({
  table,
  keys,
  order,
  ranks,
}: Pick<LexiconParts, "table" | "keys" | "order" | "ranks">): Map<string, number> {
  const aliases = new Map<string, number>();
  for (const row of order) {
    const key = keys[row];
    if (key === table.words[row] || aliases.has(key) || table.norms[row] === 0) continue;
    const plain = table.indexOf(key);
    if (plain < 0 || table.norms[plain] === 0 || ranks[plain] > ranks[row]) aliases.set(key, row);
  }
  return aliases;
}
