import type { Search } from "./int8-index.ts";

export interface Match {
  index: number;
  similarity: number;
}

/** More candidates than this beyond k means that their bounds cannot separate them. */
const MAX_UNDECIDED = 128;

/** Finds the top k rows, computing exact cosines only for those that the bounds do not exclude. Earlier rows win ties. */
export class NearestSearch implements Search {
  /** A lower bound on the cosine of the k-th nearest row. */
  threshold = -Infinity;
  readonly vector: Float32Array;
  readonly #computeRowCosine: (row: number) => number;
  readonly #k: number;
  readonly #excludedRows: readonly number[];
  #candidates: { index: number; low: number; high: number }[] = [];
  #pruningSize: number;

  constructor(
    vector: Float32Array,
    computeRowCosine: (row: number) => number,
    k: number,
    excludedRows: readonly number[],
  ) {
    this.vector = vector;
    this.#computeRowCosine = computeRowCosine;
    this.#k = k;
    this.#excludedRows = excludedRows;
    this.#pruningSize = 2 * k;
  }

  addCandidate(index: number, low: number, high: number): void {
    if (high < this.threshold || this.#excludedRows.includes(index)) return;
    if (this.#candidates.push({ index, low, high }) < this.#pruningSize) return;
    this.#pruneCandidates();
    if (this.#candidates.length > this.#k + MAX_UNDECIDED) {
      this.#candidates = this.getMatches().map((match) => ({
        index: match.index,
        low: match.similarity,
        high: match.similarity,
      }));
    }
    this.#pruningSize = 2 * this.#candidates.length;
  }

  getMatches(): Match[] {
    this.#pruneCandidates();
    return this.#candidates
      .map(({ index }) => ({ index, similarity: this.#computeRowCosine(index) }))
      .sort((a, b) => b.similarity - a.similarity || a.index - b.index)
      .slice(0, this.#k);
  }

  #pruneCandidates(): void {
    if (this.#candidates.length < this.#k) return;
    const lowerBounds = new Float64Array(this.#candidates.map(({ low }) => low)).sort();
    this.threshold = Math.max(this.threshold, lowerBounds[lowerBounds.length - this.#k] ?? Infinity);
    this.#candidates = this.#candidates.filter(({ high }) => high >= this.threshold);
  }
}
