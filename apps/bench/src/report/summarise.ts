import type { Outcome } from "@xinci/cell-runner";
import type { SampleMatrix } from "../statistics/bootstrap.ts";
import type { Estimate } from "../statistics/jackknife.ts";
import { computeMean, computeStandardDeviation, roundScore } from "../statistics/numbers.ts";
import type { Row } from "./result.ts";

/** An aggregated score, or the text to display instead of one. */
export type Summary = { mean: number; uncertainty?: number; samples?: SampleMatrix } | string;

/** Calls `summarise` only if every cell is done, so that a mean never omits a failed or pending cell. */
export function summariseIfDone<Result>(
  outcomes: readonly Outcome<Result>[],
  summarise: (results: Result[]) => Summary,
): Summary {
  if (outcomes.some(({ status }) => status === "failed")) return "failed";
  const results = outcomes.flatMap((outcome) => (outcome.status === "done" ? [outcome.result] : []));
  return results.length === 0 || results.length < outcomes.length ? "not run" : summarise(results);
}

/** The mean and the standard deviation over one cell per seed. `getBlocks` returns undefined for a cached result that has no blocks. */
export function aggregateOverSeeds<Result>(
  outcomes: readonly Outcome<Result>[],
  getScore: (result: Result) => number,
  getBlocks?: (result: Result) => number[] | undefined,
): Summary {
  return summariseIfDone(outcomes, (results) => {
    const scores = results.map(getScore);
    const samples = results.map((result) => getBlocks?.(result));
    return {
      mean: computeMean(scores),
      uncertainty: computeStandardDeviation(scores),
      samples: samples.every((blocks) => blocks !== undefined) ? samples : undefined,
    };
  });
}

/** The value and the standard error of an estimate from a cell without a seed. An undefined estimate gives an empty text. */
export function summariseEstimate<Result>(
  outcomes: readonly Outcome<Result>[],
  getEstimate: (result: Result) => Estimate | undefined,
): Summary {
  return summariseIfDone(outcomes, ([result]) => {
    const estimate = getEstimate(result);
    if (!estimate) return "";
    const { value, blocks } = estimate;
    const deviation = computeStandardDeviation(blocks);
    return { mean: value, uncertainty: deviation && deviation / Math.sqrt(blocks.length), samples: [blocks] };
  });
}

/** The mean and the standard error of the per-item scores of a cell without a seed. */
export function aggregateOverItems<Result>(
  outcomes: readonly Outcome<Result>[],
  getScores: (result: Result) => number[],
): Summary {
  return summariseEstimate(outcomes, (result) => {
    const scores = getScores(result);
    return { value: computeMean(scores), blocks: scores };
  });
}

export function createRow(label: string, summaries: Record<string, Summary>, reported?: Row["quoted"]): Row {
  const row: Row = { label, values: {} };
  for (const [measure, summary] of Object.entries(summaries)) {
    if (typeof summary === "string") {
      row.values[measure] = summary;
      continue;
    }
    row.values[measure] = roundScore(summary.mean);
    if (summary.uncertainty !== undefined) (row.spread ??= {})[measure] = roundScore(summary.uncertainty);
    if (summary.samples) (row.samples ??= {})[measure] = summary.samples;
  }
  return reported ? { ...row, quoted: reported } : row;
}
