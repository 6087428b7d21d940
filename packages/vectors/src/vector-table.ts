import { quoteText, XinciError } from "@xinci/io";
import { addErrorContext, createInvalidTableError } from "./errors.ts";
import { checkDimension } from "./limits.ts";
import { checkRowBlock, ROWS_PER_BLOCK, type RowBlock } from "./row-block.ts";
import { computeRowNorms, computeWeightedSum } from "./row-math.ts";
import { computeCosine, dot, invertNorm, norm } from "./search/dot.ts";
import { Int8Index, type Search } from "./search/int8-index.ts";
import { NearestSearch } from "./search/nearest-search.ts";
import { StringInterner } from "./string-interner.ts";

export interface Neighbour {
  word: string;
  index: number;
  similarity: number;
}

export interface NearestBatchOptions {
  k?: number;
  /** For each query, a word to exclude from its result. */
  exclude?: readonly (string | undefined)[];
}

export const DEFAULT_K = 10;

/** Words and their vectors. Rows are views, and search caches what it derives from them: never write to one. */
export class VectorTable {
  readonly words: readonly string[];
  readonly size: number;
  readonly dimension: number;
  readonly #blocks: readonly RowBlock[];
  #wordIds: StringInterner | undefined;
  #doubleNorms: Float64Array | undefined;
  #norms: Float32Array | undefined;
  #int8Index: Int8Index | undefined;

  /** Uses `values`, the words' vectors in row-major order, without copying them. */
  static from(words: readonly string[], values: Float32Array, dimension: number): VectorTable {
    try {
      checkDimension(dimension);
      checkRowBlock({ words: [...words], values }, dimension);
      const blocks = [];
      for (let start = 0; start < words.length; start += ROWS_PER_BLOCK) {
        const end = start + ROWS_PER_BLOCK;
        blocks.push({
          words: words.slice(start, end),
          values: values.subarray(start * dimension, end * dimension),
        });
      }
      const table = new VectorTable(blocks, dimension);
      const duplicate = words.find((word, index) => table.indexOf(word) !== index);
      if (duplicate !== undefined)
        throw createInvalidTableError(`${quoteText(duplicate)} is given twice. Each word has one row.`);
      return table;
    } catch (error) {
      throw addErrorContext("Cannot create the table", error);
    }
  }

  /** @internal The words are distinct, and every block but the last has ROWS_PER_BLOCK of them. */
  constructor(blocks: readonly RowBlock[], dimension: number) {
    this.#blocks = blocks;
    this.words = ([] as string[]).concat(...blocks.map((block) => block.words));
    this.size = this.words.length;
    this.dimension = dimension;
  }

  /** The word's row, or -1. */
  indexOf(word: string): number {
    if (!this.#wordIds) {
      this.#wordIds = new StringInterner(this.size);
      for (const tableWord of this.words) this.#wordIds.add(tableWord);
    }
    return this.#wordIds.find(word);
  }

  has(word: string): boolean {
    return this.indexOf(word) >= 0;
  }

  get(word: string): Float32Array | undefined {
    const index = this.indexOf(word);
    return index < 0 ? undefined : this.row(index);
  }

  row(index: number): Float32Array {
    this.#checkIndex(index);
    const offset = (index % ROWS_PER_BLOCK) * this.dimension;
    return this.#blocks[(index / ROWS_PER_BLOCK) | 0].values.subarray(offset, offset + this.dimension);
  }

  /** Each row's Euclidean norm. */
  get norms(): Float32Array {
    return (this.#norms ??= new Float32Array(this.#exactNorms));
  }

  blocks(): Iterable<RowBlock> {
    return this.#blocks;
  }

  /** The k nearest words by cosine, exactly, nearest first. A query that is a word is excluded from its own result. */
  nearest(query: string | Float32Array, { k, exclude }: { k?: number; exclude?: string } = {}): Neighbour[] {
    return this.nearestBatch([query], { k, exclude: [exclude] })[0];
  }

  /** `nearest` for each query, with `exclude[i]` excluded from the result for `queries[i]`. */
  nearestBatch(
    queries: readonly (string | Float32Array)[],
    { k = DEFAULT_K, exclude = [] }: NearestBatchOptions = {},
  ): Neighbour[][] {
    if (!Number.isInteger(k) || k < 0) throw new RangeError(`k must be a non-negative integer, not ${k}.`);
    const searches = queries.map((query, i) => {
      const vector = typeof query === "string" ? this.row(this.requireIndex(query)) : query;
      const excluded = [query, exclude[i]]
        .filter((word) => typeof word === "string")
        .map((word) => this.indexOf(word));
      return new NearestSearch(vector, this.createCosineFunction(vector), k, excluded);
    });
    this.runSearches(searches);
    return searches.map((search) =>
      search.getMatches().map(({ index, similarity }) => ({ word: this.words[index], index, similarity })),
    );
  }

  /** The query's cosine to each of the rows, from the int8 index: typically within 0.001. */
  approximateCosines(query: Float32Array, rows: Int32Array): Float32Array {
    this.computeQueryNorm(query);
    for (let i = 0; i < rows.length; i++) this.#checkIndex(rows[i]);
    return this.#index.estimateCosines(query, rows);
  }

  /** The sum of the rows, each scaled to norm 1. A zero row adds nothing. */
  sumUnitRows(rows: Int32Array): Float32Array {
    const norms = this.#exactNorms;
    return computeWeightedSum(
      { count: rows.length, dimension: this.dimension },
      (index) => this.row(rows[index]),
      (index) => invertNorm(norms[rows[index]]),
    );
  }

  /** @internal */
  requireIndex(word: string): number {
    const index = this.indexOf(word);
    if (index < 0)
      throw new XinciError("WORD_NOT_FOUND", `${quoteText(word)} is not in the table.`, {
        details: { word },
      });
    return index;
  }

  /** @internal The exact cosine between the vector and any row. */
  createCosineFunction(vector: Float32Array): (row: number) => number {
    const vectorNorm = this.computeQueryNorm(vector);
    const norms = this.#exactNorms;
    return (row) => computeCosine(dot(vector, this.row(row)), vectorNorm * norms[row]);
  }

  /** @internal */
  runSearches(searches: readonly Search[]): void {
    this.#index.runSearches(searches);
  }

  /** @internal Validates a query and returns its norm. */
  computeQueryNorm(query: Float32Array): number {
    if (query.length !== this.dimension) {
      throw new RangeError(
        `The vector has ${query.length} values, but the table's dimension is ${this.dimension}.`,
      );
    }
    const vectorNorm = norm(query);
    if (!Number.isFinite(vectorNorm))
      throw new RangeError("The vector holds a value that is not a finite number.");
    return vectorNorm;
  }

  get #index(): Int8Index {
    return (this.#int8Index ??= new Int8Index(this, this.#exactNorms));
  }

  /** Doubles, because the norm of a float32 vector may overflow float32. */
  get #exactNorms(): Float64Array {
    if (!this.#doubleNorms) {
      const norms = new Float64Array(this.size);
      for (const [index, { values }] of this.#blocks.entries())
        norms.set(computeRowNorms(values, this.dimension), index * ROWS_PER_BLOCK);
      this.#doubleNorms = norms;
    }
    return this.#doubleNorms;
  }

  #checkIndex(index: number): void {
    if (!(index >>> 0 === index && index < this.size)) {
      throw new RangeError(`There is no row ${index} in a table of ${this.size} words.`);
    }
  }
}
