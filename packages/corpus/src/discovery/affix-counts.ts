import { CODE_UNIT_COUNT, foldText } from "../code-units.ts";

/** About the number of characters in common use. */
const CHARACTER_COUNT = 5000;

/** Counts the multi-character words of a table that start or end with each character. */
export class AffixCounts {
  readonly #counts = { prefix: new Int32Array(CODE_UNIT_COUNT), suffix: new Int32Array(CODE_UNIT_COUNT) };
  #wordCount = 0;

  addWord(word: string): void {
    if (word.length < 2) return;
    const codes = foldText(word);
    this.#counts.prefix[codes[0]]++;
    this.#counts.suffix[codes.at(-1)!]++;
    this.#wordCount++;
  }

  /** The log ratio of the character's count to the mean count. It is near 0 for any character of a small table. */
  computeProductivity(code: number, side: "prefix" | "suffix"): number {
    return Math.log((1 + this.#counts[side][code]) / (1 + this.#wordCount / CHARACTER_COUNT));
  }
}
