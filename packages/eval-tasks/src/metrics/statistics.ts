import { XinciError } from "@xinci/io";

/** NaN for no values. */
export function computeMean(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0) / values.length;
}

export function checkEqualLengths(a: ArrayLike<unknown>, b: ArrayLike<unknown>): void {
  if (a.length !== b.length) {
    throw new XinciError(
      "LENGTH_MISMATCH",
      `The two lists must have equal lengths, but have ${a.length} and ${b.length} values.`,
    );
  }
}
