import { Cell, type Outcome } from "@xinci/cell-runner";
import type { Configuration } from "../configurations.ts";
import {
  countProbeClasses,
  encodeSentences,
  prepareSentenceTask,
  scoreSentenceTask,
} from "../jobs/sentences.ts";
import { SENTENCE_ENCODERS, type EncoderName, type Plan } from "../plan.ts";
import { evaluateClaim, listComparisons } from "../report/claims.ts";
import type { Row } from "../report/result.ts";
import { aggregateOverSeeds, createRow, type Summary } from "../report/summarise.ts";
import { describeSizes, keyByMeasure, type ExperimentContext, type Experiment } from "./experiment.ts";
import { SEMTS_TABLE_1, SEMTS_TABLE_2 } from "./reported-scores.ts";

type TaskName = keyof Configuration["sentences"]["sizes"];
type Score = Awaited<ReturnType<typeof scoreSentenceTask.run>>;

const SEMTS = "SEMTS-BERT";
const OTHER_ENCODERS = SENTENCE_ENCODERS.filter((name) => name !== SEMTS);
const PROBES = ["Sentence_Len", "BShift", "Voice", "SubjNum"];
const IMBALANCED_PROBES = ["Voice", "SubjNum"];
const DOCUMENT_SETS = { THUCNews: "thucnews-articles", Fudan: "fudan", TouTiao: "toutiao" } as const;

function createTaskCell(plan: Plan, set: TaskName) {
  const { sizes, maxSentences } = plan.configuration.sentences;
  const params = {
    data: plan.createDataRef(set === "probes" ? "ud-gsd" : set),
    set,
    sizes: sizes[set],
    maxSentences,
  };
  return new Cell(prepareSentenceTask, { label: `prepare ${set}`, params, cost: 3 });
}

function requestScores(
  context: ExperimentContext,
  name: EncoderName,
  set: TaskName,
  part: string = set,
): Outcome<Score>[] {
  const { plan } = context;
  const encoder = plan.createEncoder(name);
  if (!encoder) return [];
  const task = createTaskCell(plan, set);
  const vectors = new Cell(encodeSentences, {
    label: `encode ${set}, ${name}`,
    params: { encoder: encoder.ref },
    needs: { ...encoder.needs, task },
    cost: name.includes("BERT") ? 20 : 1,
  });
  const params = { ...plan.configuration.sentences.settings, part };
  return context.getSeededOutcomes(scoreSentenceTask, {
    label: `${part}, ${name}`,
    params,
    needs: { task, vectors },
  });
}

/** The majority-class row, followed by one row per encoder. `requestColumns` returns the outcomes for each of `measures`. */
function buildAccuracyRows(
  measures: string[],
  requestColumns: (name: EncoderName) => Outcome<Score>[][],
  getExtraColumns: (name: EncoderName) => Record<string, Summary> = () => ({}),
): Row[] {
  const majorities = requestColumns("fastText mean").map(([first]) =>
    aggregateOverSeeds([first], ({ majority }) => majority),
  );
  return [
    createRow("majority class", keyByMeasure(measures, majorities)),
    ...SENTENCE_ENCODERS.map((name) => {
      const accuracies = requestColumns(name).map((outcomes) =>
        aggregateOverSeeds(
          outcomes,
          ({ accuracy }) => accuracy,
          ({ blocks }) => blocks,
        ),
      );
      return createRow(name, { ...keyByMeasure(measures, accuracies), ...getExtraColumns(name) });
    }),
  ];
}

export const buildSemtsTable1: Experiment = (context) => {
  const splits = ["train", "dev", "test"] as const;
  const outcome = context.getOutcome(
    new Cell(countProbeClasses, {
      label: "probes' classes",
      params: { data: context.plan.createDataRef("ud-gsd") },
    }),
  );
  return {
    title: "SEMTS-BERT, Table 1: the probing data",
    notes: [
      "The probes are derived from the full CoNLL 2017 treebank, as in the paper. Voice and SubjNum consider every clause, which matches the paper's counts better than only the main clause, as its text describes.",
    ],
    rows: Object.entries(SEMTS_TABLE_1).map(([label, reported]) => {
      const counts = splits.map((split) => aggregateOverSeeds([outcome], (classes) => classes[label][split]));
      return createRow(label, keyByMeasure(splits, counts), keyByMeasure(splits, reported));
    }),
    claims: [],
  };
};

/** Averages the accuracy over `columns` for each seed, and then aggregates over the seeds. */
function aggregateMeanAccuracy(columns: Outcome<Score>[][]): Summary {
  const bySeed = columns[0].map((_, seed): Outcome<number> => {
    let sum = 0;
    for (const { [seed]: outcome } of columns) {
      if (outcome.status !== "done") return outcome;
      sum += outcome.result.accuracy;
    }
    return { status: "done", result: sum / columns.length, seconds: 0 };
  });
  return aggregateOverSeeds(bySeed, (mean) => mean);
}

export const buildSemtsTable2: Experiment = (context) => {
  const requestColumns = (name: EncoderName, probes = PROBES) =>
    probes.map((probe) => requestScores(context, name, "probes", probe));
  const rows = buildAccuracyRows(PROBES, requestColumns, (name) => ({
    mean: aggregateMeanAccuracy(requestColumns(name)),
    ...keyByMeasure(
      IMBALANCED_PROBES.map((probe) => `${probe}, balanced`),
      requestColumns(name, IMBALANCED_PROBES).map((outcomes) =>
        aggregateOverSeeds(outcomes, ({ balanced }) => balanced),
      ),
    ),
  })).map((row) => ({ ...row, quoted: keyByMeasure([...PROBES, "mean"], SEMTS_TABLE_2[row.label]) }));
  return {
    title: "SEMTS-BERT, Table 2: probing tasks (accuracy, %)",
    notes: [
      `The probes are derived from ${describeSizes(context.getResult(createTaskCell(context.plan, "probes")))}. In Voice and SubjNum one class has over 90% of the examples, so the table also gives their balanced accuracy, for which chance is 50.`,
    ],
    rows,
    claims: [
      evaluateClaim(
        "SEMTS-BERT has the best mean over the probes.",
        rows,
        listComparisons([SEMTS], OTHER_ENCODERS, ["mean"]),
      ),
      evaluateClaim(
        "On BShift, SEMTS-BERT beats the bag-of-words encoders.",
        rows,
        listComparisons([SEMTS], ["fastText cls", "fastText max", "fastText mean", "sent2vec"], ["BShift"]),
      ),
    ],
  };
};

export const buildSemtsTable3: Experiment = (context) => {
  const { plan } = context;
  const measures = Object.keys(DOCUMENT_SETS);
  const rows = buildAccuracyRows(measures, (name) =>
    Object.values(DOCUMENT_SETS).map((set) => requestScores(context, name, set)),
  );
  const sizes = Object.entries(DOCUMENT_SETS).map(
    ([name, set]) => `${name}: ${describeSizes(context.getResult(createTaskCell(plan, set)))}.`,
  );
  return {
    title: "SEMTS-BERT, Table 3: text classification (accuracy, %)",
    notes: [
      `The classifier is a BiLSTM over the vectors of a document's first ${plan.configuration.sentences.maxSentences} sentences. ${sizes.join(" ")}`,
    ],
    rows,
    claims: [
      evaluateClaim(
        "SEMTS-BERT is best at text classification.",
        rows,
        listComparisons([SEMTS], OTHER_ENCODERS, measures),
      ),
    ],
  };
};

export const buildSemtsTable4: Experiment = (context) => {
  const rows = buildAccuracyRows(["accuracy"], (name) => [requestScores(context, name, "xnli")]);
  return {
    title: "SEMTS-BERT, Table 4: natural-language inference on XNLI (accuracy, %)",
    notes: [
      `XNLI's Chinese dev and test sets are merged and split again by premise: ${describeSizes(context.getResult(createTaskCell(context.plan, "xnli")))}.`,
    ],
    rows,
    claims: [
      evaluateClaim(
        "SEMTS-BERT beats all but LASER at natural-language inference.",
        rows,
        listComparisons(
          [SEMTS],
          OTHER_ENCODERS.filter((name) => name !== "LASER"),
          ["accuracy"],
        ),
      ),
      evaluateClaim("LASER is best at natural-language inference.", rows, [["LASER", SEMTS, "accuracy"]]),
    ],
  };
};
