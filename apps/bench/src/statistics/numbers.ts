/** Rounds to five significant digits, which keeps the score file small. */
export function roundScore(value: number): number {
  return Number(value.toPrecision(5));
}

export function convertToPercent(fraction: number): number {
  return roundScore(100 * fraction);
}

export function computeMean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** The sample standard deviation; undefined for fewer than two values. */
export function computeStandardDeviation(values: readonly number[]): number | undefined {
  if (values.length < 2) return undefined;
  const mean = computeMean(values);
  return Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (values.length - 1));
}
