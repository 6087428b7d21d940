import type { MatchingSet } from "../data/data-source.ts";
import { convertToPercent } from "../statistics/numbers.ts";
import { DEFAULT_METHOD } from "../methods/trained-methods.ts";
import { REPLACEMENT_RATES } from "../plan.ts";
import { evaluateClaim, type Comparison } from "../report/claims.ts";
import { createLinePlot } from "../report/plots.ts";
import type { Row } from "../report/result.ts";
import { aggregateOverSeeds, createRow } from "../report/summarise.ts";
import type { ExperimentContext, Experiment } from "./experiment.ts";
import {
  EMBEDDINGS,
  describeMatchingSetup,
  REPLACEMENT_METHODS,
  requestScores,
  SET_NAMES,
  type MatchingRun,
} from "./matching-cells.ts";

const ACCURACY = "accuracy";
/** The paper does not specify its untuned settings. These have too low a learning rate and too much dropout. */
const UNTUNED = { learningRate: 0.0005, dropout: 0.4 };
/** The accuracies in the paper's text, at its rates of 0, 1.95% and 7.98%. */
const REPORTED_ACCURACIES: Record<MatchingSet, Record<number, number | undefined>> = {
  bq: { 0: 81.28, [REPLACEMENT_RATES[0]]: 81.77 },
  lcqmc: { 0: 84.34, [REPLACEMENT_RATES[2]]: 85.17 },
};

interface Series extends Pick<MatchingRun, "set" | "settings"> {
  panel: string;
  methodName: (typeof REPLACEMENT_METHODS)[number];
}

const formatLabel = ({ panel, methodName }: Pick<Series, "panel" | "methodName">, rate: number) =>
  rate === 0 ? `${panel}, nothing replaced` : `${panel}, ${methodName} at ${convertToPercent(rate)}%`;

/** BiMPM's accuracy at each rate, as rows and as a plot. The series of one panel share the row for rate 0. */
function buildRateCurves(context: ExperimentContext, lines: Series[]) {
  const rows = new Map<string, Row>();
  const points = lines.flatMap((line) =>
    [0, ...REPLACEMENT_RATES].flatMap((rate) => {
      const { set, settings, panel, methodName } = line;
      const outcomes = requestScores(context, {
        set,
        settings,
        matcher: "bimpm",
        replacement: rate > 0 ? { methodName, rate } : undefined,
      });
      const summary = aggregateOverSeeds(
        outcomes,
        (scores) => scores["Acc."],
        ({ accuracyBlocks }) => accuracyBlocks,
      );
      const reported =
        panel === "static" && (rate === 0 || methodName === "SEMTS-BERT")
          ? REPORTED_ACCURACIES[set][rate]
          : undefined;
      const label = formatLabel(line, rate);
      rows.set(
        label,
        createRow(label, { [ACCURACY]: summary }, reported ? { [ACCURACY]: reported } : undefined),
      );
      return typeof summary === "string"
        ? []
        : [
            {
              panel,
              line: methodName,
              x: convertToPercent(rate),
              mean: summary.mean,
              uncertainty: summary.uncertainty,
            },
          ];
    }),
  );
  const plottedPoints = points.filter(({ line }) =>
    points.some((other) => other.line === line && other.x > 0),
  );
  const spec = createLinePlot(plottedPoints, { x: "replacement rate (%)", y: "accuracy (%)" });
  return {
    rows: [...rows.values()],
    plots: [{ caption: "BiMPM's accuracy; bars are ± one standard deviation over the seeds.", spec }],
  };
}

const listGainComparisons = (line: Pick<Series, "panel" | "methodName">) =>
  REPLACEMENT_RATES.map((rate): Comparison => [formatLabel(line, rate), formatLabel(line, 0), ACCURACY]);

function createRateExperiment(number: number, set: MatchingSet): Experiment {
  return (context) => {
    const lines = EMBEDDINGS.flatMap((embeddings) =>
      REPLACEMENT_METHODS.map((methodName) => ({
        set,
        methodName,
        panel: embeddings,
        settings: { embeddings },
      })),
    );
    const { rows, plots } = buildRateCurves(context, lines);
    const name = SET_NAMES[set];
    // On BQ, the paper reports a gain only with static vectors.
    const panels = set === "bq" ? ["static"] : EMBEDDINGS;
    return {
      title: `SEMTS-BERT, Figure ${number}: BiMPM on ${name} by replacement rate`,
      notes: [
        describeMatchingSetup(context, set),
        "The quoted scores are from the paper's text, at its rates of 1.95% and 7.98%.",
      ],
      rows,
      plots,
      claims: [
        evaluateClaim(
          `On ${name}, replacing by SEMTS-BERT helps BiMPM at some rate.`,
          rows,
          panels.flatMap((panel) => listGainComparisons({ panel, methodName: "SEMTS-BERT" })),
        ),
        evaluateClaim(
          `Ours: on ${name}, replacing by the evidence method helps BiMPM at some rate.`,
          rows,
          EMBEDDINGS.flatMap((panel) => listGainComparisons({ panel, methodName: DEFAULT_METHOD })),
        ),
      ],
    };
  };
}

export const buildSemtsFigure11 = createRateExperiment(11, "bq");
export const buildSemtsFigure12 = createRateExperiment(12, "lcqmc");

export const buildSemtsFigure13: Experiment = (context) => {
  const lines = (["SEMTS-BERT", DEFAULT_METHOD] as const).flatMap((methodName): Series[] => [
    { set: "lcqmc", methodName, panel: "tuned" },
    { set: "lcqmc", methodName, panel: "untuned", settings: UNTUNED },
  ]);
  const { rows, plots } = buildRateCurves(context, lines);
  return {
    title: "SEMTS-BERT, Figure 13: a tuned and an untuned BiMPM on LCQMC",
    notes: [
      `Both models use static vectors, and the tuned one is the BiMPM of Figure 12. The paper does not specify its untuned settings; ours are a learning rate of ${UNTUNED.learningRate} and dropout of ${UNTUNED.dropout}.`,
      describeMatchingSetup(context, "lcqmc"),
    ],
    rows,
    plots,
    claims: [
      evaluateClaim(
        "Replacing rare words helps a BiMPM that is poorly tuned.",
        rows,
        listGainComparisons({ panel: "untuned", methodName: "SEMTS-BERT" }),
      ),
    ],
  };
};
