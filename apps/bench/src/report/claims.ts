import { computePairedInterval } from "../statistics/bootstrap.ts";
import { roundScore } from "../statistics/numbers.ts";
import type { Claim, ComparisonResult, Row, Verdict } from "./result.ts";

/** The assertion that one row has a better score than another. Higher is better unless `direction` says otherwise. */
export type Comparison = readonly [better: string, worse: string, measure: string, direction?: "lower"];

/** The Cartesian product of the three arrays. */
export function listComparisons(
  betterLabels: readonly string[],
  worseLabels: readonly string[],
  measures: readonly string[],
  direction?: "lower",
): Comparison[] {
  return betterLabels.flatMap((better) =>
    worseLabels.flatMap((worse) => measures.map((measure) => [better, worse, measure, direction] as const)),
  );
}

function findRow(rows: readonly Row[], label: string): Row {
  const row = rows.find((candidate) => candidate.label === label);
  if (!row) throw new Error(`A claim refers to the row "${label}", which its table does not have.`);
  return row;
}

/** Returns undefined if either row has no score. */
function compareRows(
  rows: readonly Row[],
  [better, worse, measure, direction]: Comparison,
): ComparisonResult | undefined {
  const pair = (direction === "lower" ? [worse, better] : [better, worse]).map((label) =>
    findRow(rows, label),
  );
  const [firstScore, secondScore] = pair.map(({ values }) => values[measure]);
  if (typeof firstScore !== "number" || typeof secondScore !== "number") return undefined;
  const difference = firstScore - secondScore;
  const [firstSamples, secondSamples] = pair.map(({ samples }) => samples?.[measure]);
  const confidenceInterval =
    firstSamples && secondSamples && computePairedInterval(firstSamples, secondSamples);
  const margin = pair.reduce((sum, { spread }) => sum + (spread?.[measure] ?? 0), 0);
  const [low, high] = confidenceInterval ?? [difference - margin, difference + margin];
  return {
    name: `${better} against ${worse}, ${measure}`,
    difference: roundScore(difference),
    interval: [roundScore(low), roundScore(high)],
    test: confidenceInterval ? "bootstrap" : "spread",
  };
}

function selectVerdict(winCount: number, tieCount: number, lossCount: number): Verdict {
  if (lossCount > 0) return winCount > 0 ? "mixed" : "did not hold";
  if (winCount > 0) return tieCount > 0 ? "held in part" : "held";
  return tieCount > 0 ? "tie" : "not tested";
}

function describeComparison(heading: string, result: ComparisonResult | undefined): string[] {
  if (!result) return [];
  const [difference, low, high] = [result.difference, ...result.interval].map((value) =>
    Number(value.toPrecision(2)),
  );
  const interval = result.test === "bootstrap" ? ` (95% CI ${low} to ${high})` : "";
  return [`${heading}: ${result.name}, ${difference}${interval}.`];
}

/** A comparison is a tie if its interval contains zero. */
export function evaluateClaim(text: string, rows: readonly Row[], comparisons: readonly Comparison[]): Claim {
  const results = comparisons.flatMap((comparison) => compareRows(rows, comparison) ?? []);
  const ascending = results.toSorted((a, b) => a.difference - b.difference);
  const wins = ascending.filter(({ interval: [low] }) => low > 0);
  const losses = ascending.filter(({ interval: [, high] }) => high < 0);
  const tieCount = results.length - wins.length - losses.length;
  const missingCount = comparisons.length - results.length;
  const bootstrapCount = results.filter(({ test }) => test === "bootstrap").length;
  const sentences = [
    `${wins.length} ahead, ${tieCount} tied, ${losses.length} behind${missingCount > 0 ? `, ${missingCount} not run` : ""}${bootstrapCount > 0 ? `; ${bootstrapCount} by paired bootstrap` : ""}.`,
    ...describeComparison("Smallest lead", wins[0]),
    ...describeComparison("Largest loss", losses[0]),
  ];
  return {
    text,
    verdict: selectVerdict(wins.length, tieCount, losses.length),
    evidence: sentences.join(" "),
    comparisons: results,
    missingCount,
  };
}
