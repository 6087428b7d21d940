import type { Search } from "./int8-index.ts";
import type { NearestSearch } from "./nearest-search.ts";

/** Finds one row's rank by cosine, in the same scan as a search for the nearest. Earlier rows win ties. */
export class RankSearch implements Search {
  rank = 1;
  readonly nearest: NearestSearch;
  readonly cosine: number;
  readonly #computeRowCosine: (row: number) => number;
  readonly #targetRow: number;

  constructor(nearest: NearestSearch, computeRowCosine: (row: number) => number, targetRow: number) {
    this.nearest = nearest;
    this.cosine = computeRowCosine(targetRow);
    this.#computeRowCosine = computeRowCosine;
    this.#targetRow = targetRow;
  }

  get vector(): Float32Array {
    return this.nearest.vector;
  }

  get threshold(): number {
    return Math.min(this.cosine, this.nearest.threshold);
  }

  addCandidate(row: number, low: number, high: number): void {
    this.nearest.addCandidate(row, low, high);
    if (high < this.cosine) return;
    const cosine = low > this.cosine ? low : this.#computeRowCosine(row);
    if (cosine > this.cosine || (cosine === this.cosine && row < this.#targetRow)) this.rank++;
  }
}
