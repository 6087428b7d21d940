import { Cell } from "@xinci/cell-runner";
import type { MatcherName } from "@xinci/eval-tasks/matching";
import { MATCHING_SETS, type MatchingSet } from "../data/data-source.ts";
import { convertToPercent } from "../statistics/numbers.ts";
import { countRareWords } from "../jobs/downstream.ts";
import { DEFAULT_METHOD } from "../methods/trained-methods.ts";
import { REPLACEMENT_RATES } from "../plan.ts";
import { evaluateClaim, type Comparison } from "../report/claims.ts";
import { aggregateOverSeeds, createRow, summariseIfDone } from "../report/summarise.ts";
import { keyByMeasure, type Experiment } from "./experiment.ts";
import {
  EMBEDDINGS,
  describeMatchingSetup,
  REPLACEMENT_METHODS,
  requestScores,
  SET_NAMES,
  type MatchingRun,
} from "./matching-cells.ts";
import { SEMTS_TABLE_6 } from "./reported-scores.ts";

const MEASURES = ["P", "R", "F", "Acc."] as const;
const MAIN_MATCHERS: Record<string, MatcherName> = {
  "Text-CNN": "text-cnn",
  BiLSTM: "bilstm",
  DIIN: "diin",
  BiMPM: "bimpm",
};
const APPENDIX_MATCHERS: Record<string, MatcherName> = {
  SVM: "svm",
  LR: "logistic-regression",
  "1L-MLP": "mlp",
  DCNN: "dcnn",
};
/** The rates nearest to the paper's best rates for BiMPM, 1.95% and 7.98%. */
const TABLE_RATES = { bq: REPLACEMENT_RATES[0], lcqmc: REPLACEMENT_RATES[2] };
const CHARACTER_SETTINGS = { unit: "character", embeddings: "dynamic" } as const;

function createMatchingExperiment(
  name: string,
  set: MatchingSet,
  matchers: Record<string, MatcherName>,
): Experiment {
  return (context) => {
    const rate = TABLE_RATES[set];
    const hasReportedScores = set === "bq" && matchers === MAIN_MATCHERS;
    const buildRow = (label: string, run: Omit<MatchingRun, "set">) => {
      const outcomes = requestScores(context, { set, ...run });
      const summaries = MEASURES.map((measure) =>
        aggregateOverSeeds(
          outcomes,
          (scores) => scores[measure],
          ({ accuracyBlocks }) => (measure === "Acc." ? accuracyBlocks : undefined),
        ),
      );
      return createRow(
        label,
        keyByMeasure(MEASURES, summaries),
        hasReportedScores ? keyByMeasure(MEASURES, SEMTS_TABLE_6[label]) : undefined,
      );
    };
    const rows = [
      ...(matchers === MAIN_MATCHERS
        ? [buildRow("TF-IDF, characters", { matcher: "tf-idf", settings: CHARACTER_SETTINGS })]
        : []),
      ...Object.entries(matchers).flatMap(([model, matcher]) => [
        buildRow(`${model}, characters`, { matcher, settings: CHARACTER_SETTINGS }),
        buildRow(`${model}, words`, { matcher }),
        ...REPLACEMENT_METHODS.flatMap((methodName) =>
          EMBEDDINGS.map((embeddings) =>
            buildRow(`${model}, ${embeddings} + ${methodName}`, {
              matcher,
              settings: { embeddings },
              replacement: { methodName, rate },
            }),
          ),
        ),
      ]),
    ];
    const compareByMatcher = (methodName: string, worse: string) =>
      Object.keys(matchers).map((model): Comparison => [
        `${model}, static + ${methodName}`,
        `${model}, ${worse}`,
        "Acc.",
      ]);
    const scope = `On ${SET_NAMES[set]}, with ${Object.keys(matchers).join(", ")},`;
    return {
      title: `SEMTS-BERT, Table ${name}: question matching on ${SET_NAMES[set]} (%)`,
      notes: [
        `“words” is the unmodified reference table with static vectors. Rows with a + use a replacement rate of ${convertToPercent(rate)}%.`,
        describeMatchingSetup(context, set),
      ],
      rows,
      claims: [
        evaluateClaim(
          `${scope} replacing rare words by SEMTS-BERT raises accuracy.`,
          rows,
          compareByMatcher("SEMTS-BERT", "words"),
        ),
        evaluateClaim(
          `${scope} SEMTS-BERT is a better replacement than SBERT-WK.`,
          rows,
          compareByMatcher("SEMTS-BERT", "static + SBERT-WK"),
        ),
        evaluateClaim(
          `Ours: ${scope.replace("On", "on")} replacing rare words by the evidence method raises accuracy.`,
          rows,
          compareByMatcher(DEFAULT_METHOD, "words"),
        ),
      ],
    };
  };
}

export const buildSemtsTable6 = createMatchingExperiment("6", "bq", MAIN_MATCHERS);
export const buildSemtsTable7 = createMatchingExperiment("7", "lcqmc", MAIN_MATCHERS);
export const buildSemtsTableA1 = createMatchingExperiment("A1", "bq", APPENDIX_MATCHERS);
export const buildSemtsTableA2 = createMatchingExperiment("A2", "lcqmc", APPENDIX_MATCHERS);

export const buildSemtsTable5: Experiment = (context) => ({
  title: "SEMTS-BERT, Table 5: the low-frequency words of BQ and LCQMC",
  digits: 2,
  notes: [
    "Counts are occurrences over all available splits of a set. A word can be replaced if a dictionary defines it and it has at least two characters. The frequency bands are ours.",
  ],
  rows: MATCHING_SETS.flatMap((set) => {
    const params = {
      data: context.plan.createLexicalDataRef(set),
      set,
      counts: [1, 2, 5, 10],
      rates: REPLACEMENT_RATES,
    };
    const outcome = context.getOutcome(
      new Cell(countRareWords, { label: `rare words of ${set}`, params, cost: 8 }),
    );
    if (outcome.status !== "done")
      return [createRow(SET_NAMES[set], { words: summariseIfDone([outcome], String) })];
    return outcome.result.map(({ label, words, defined, percentOfText }) => ({
      label: `${SET_NAMES[set]}, ${label}`,
      values: { words, "can be replaced": defined, "% of tokens": percentOfText },
    }));
  }),
  claims: [],
});
