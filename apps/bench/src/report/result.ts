import type { TopLevelSpec } from "vega-lite";
import type { SampleMatrix } from "../statistics/bootstrap.ts";

/** `values`, `spread` and `quoted` are keyed by measure, and are written to results.json under these names. */
export interface Row {
  label: string;
  /** The mean score, or a text such as "failed". */
  values: Record<string, number | string>;
  /** The standard deviation over seeds, or the standard error over test items for a measure without seeds. */
  spread?: Record<string, number>;
  /** The value that the paper reports. */
  quoted?: Record<string, number | string>;
  /** The input of the paired bootstrap. It is not written to results.json. */
  samples?: Record<string, SampleMatrix>;
}

export const VERDICTS = ["held", "held in part", "tie", "mixed", "did not hold", "not tested"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface ComparisonResult {
  name: string;
  /** Positive if the row that the claim favours has the better score. */
  difference: number;
  /** A 95% confidence interval if `test` is "bootstrap", and `difference` ± the two rows' spreads otherwise. */
  interval: [low: number, high: number];
  test: "bootstrap" | "spread";
}

export interface Claim {
  text: string;
  verdict: Verdict;
  evidence: string;
  comparisons: ComparisonResult[];
  /** The number of comparisons that the verdict omits because a row has no score. */
  missingCount: number;
}

export interface Plot {
  caption: string;
  spec: TopLevelSpec;
}

/** One table or figure of the report. */
export interface Result {
  id: string;
  title: string;
  /** What was measured, and how that differs from the paper. */
  notes: string[];
  rows: Row[];
  claims: Claim[];
  plots?: Plot[];
  /** The number of decimals to display (default: 1). */
  digits?: number;
  /** The label and error message of each failed cell. */
  failures: string[];
}

export interface Report {
  title: string;
  /** The opening paragraph. */
  description: string;
  /** Paragraphs that apply to several tables. */
  methodology: string[];
  results: Result[];
}
