// The vector quality tables: xinci's shipped models against the other word methods.
import { Cell, type Job, type Outcome } from "@xinci/cell-runner";
import { QUALITY_SIMILARITY_SETS, type HeldOutSplit } from "../data/data-source.ts";
import {
  scoreDomainGlossary,
  scoreHeldOutQuality,
  scoreNeologisms,
  scoreRatedPairs,
} from "../jobs/quality.ts";
import type { MethodParams } from "../jobs/words.ts";
import { DEFAULT_METHOD } from "../methods/trained-methods.ts";
import type { MethodRef } from "../methods/word-methods.ts";
import type { Artifact, Plan } from "../plan.ts";
import { evaluateClaim, listComparisons } from "../report/claims.ts";
import type { Claim, Row } from "../report/result.ts";
import {
  aggregateOverSeeds,
  createRow,
  summariseEstimate,
  summariseIfDone,
  type Summary,
} from "../report/summarise.ts";
import type { Experiment, ExperimentContext } from "./experiment.ts";

interface RowMethod extends Artifact<MethodRef> {
  label: string;
  isOurs: boolean;
}

type HeldOutQuality = Awaited<ReturnType<typeof scoreHeldOutQuality.run>>;
type GroupQuality = HeldOutQuality["all"];

const BASELINES = [
  "character mean",
  "definition mean",
  "A La Carte",
  "EV-20",
  "MIMIC17",
  "CTE",
  "BERT mean, projection head",
  "SEMTS-BERT, projection head",
];
const SYNONYM_RECALL = "synonym recall@10";
const NO_LEXICAL_NEIGHBOUR = ", no lexical neighbour";
const HIT_RATES = ["neologism hit@5", "alias hit@5"];

function listRowMethods(plan: Plan): RowMethod[] {
  const createTrainedMethod = (label: string) => ({
    label,
    isOurs: label === DEFAULT_METHOD,
    ...plan.createQualityMethod(label),
  });
  // The synthetic language reuses real words, which the shipped weights were trained on.
  const ourMethods =
    plan.configuration.source === "generated"
      ? [createTrainedMethod(DEFAULT_METHOD)]
      : Object.entries(plan.environment.shippedModels).map(([name, artifact]) => ({
          label: `xinci ${name}, shipped weights`,
          isOurs: true,
          ...artifact,
        }));
  return [...[...BASELINES, ...plan.externalMethodNames].map(createTrainedMethod), ...ourMethods];
}

function requestScores<Params extends MethodParams, Result>(
  context: ExperimentContext,
  job: Job<Params, Result>,
  {
    name,
    sets,
    method,
    params,
  }: { name: string; sets: string[]; method: RowMethod; params?: Omit<Params, keyof MethodParams> },
): Outcome<Result> {
  const data = context.plan.createDataRef("space", ...sets);
  return context.getOutcome(
    new Cell(job, {
      label: `${name}, ${method.label}`,
      params: { ...params, data, method: method.ref } as Params,
      needs: method.needs,
      cost: 5,
    }),
  );
}

function requestHeldOutScores(context: ExperimentContext, method: RowMethod, split: HeldOutSplit) {
  return requestScores(context, scoreHeldOutQuality, {
    name: `${split} words`,
    sets: ["heldout", "cilin"],
    method,
    params: { split },
  });
}

function findFirstResult<Result>(outcomes: readonly Outcome<Result>[]): Result | undefined {
  return outcomes.find((outcome) => outcome.status === "done")?.result;
}

function summariseGroup(
  outcome: Outcome<HeldOutQuality>,
  suffix: string,
  getGroup: (result: HeldOutQuality) => GroupQuality,
): Record<string, Summary> {
  return {
    [`overlap@10${suffix}`]: summariseEstimate([outcome], (result) => getGroup(result).overlapAt10),
    [`MRR${suffix}`]: summariseEstimate([outcome], (result) => getGroup(result).mrr),
    [`cosine${suffix}`]: summariseEstimate([outcome], (result) => getGroup(result).cosine),
  };
}

/** For each of our models and each `[description, measures]`, the claim that the model beats every other method. */
function evaluateQualityClaims(
  methods: readonly RowMethod[],
  rows: readonly Row[],
  criteria: [description: string, measures: string[], direction?: "lower"][],
): Claim[] {
  const listLabels = (isOurs: boolean) =>
    methods.filter((method) => method.isOurs === isOurs).map(({ label }) => label);
  return listLabels(true).flatMap((label) =>
    criteria.map(([description, measures, direction]) =>
      evaluateClaim(
        `Ours: “${label}” beats the other word methods ${description}.`,
        rows,
        listComparisons([label], listLabels(false), measures, direction),
      ),
    ),
  );
}

export function createHeldOutQualityExperiment(split: HeldOutSplit): Experiment {
  return (context) => {
    const methods = listRowMethods(context.plan);
    const outcomes = methods.map((method) => requestHeldOutScores(context, method, split));
    const rows = outcomes.map((outcome, index) =>
      createRow(methods[index].label, {
        [SYNONYM_RECALL]: summariseEstimate([outcome], ({ synonyms }) => synonyms.recallAt10),
        ...summariseGroup(outcome, "", ({ all }) => all),
        ...summariseGroup(
          outcome,
          NO_LEXICAL_NEIGHBOUR,
          ({ withoutLexicalNeighbour }) => withoutLexicalNeighbour,
        ),
      }),
    );
    const result = findFirstResult(outcomes);
    return {
      title: `Vector quality on the held-out ${split} words`,
      digits: 3,
      notes: result
        ? [
            `Of ${result.all.wordCount} words, ${result.synonyms.wordCount} have a synonym in the table and ${result.withoutLexicalNeighbour.wordCount} have no lexical neighbour. ± is the standard error over the words.`,
          ]
        : [],
      rows,
      // The dev words are used for tuning, so they support no claim.
      claims:
        split === "dev"
          ? []
          : evaluateQualityClaims(methods, rows, [
              ["on overlap@10 and synonym recall", ["overlap@10", SYNONYM_RECALL]],
              ["on overlap@10 for words with no lexical neighbour", [`overlap@10${NO_LEXICAL_NEIGHBOUR}`]],
            ]),
    };
  };
}

export const buildFrequencyTable: Experiment = (context) => ({
  title: "Vector quality by word frequency",
  digits: 3,
  notes: [
    "The held-out words, grouped by their frequency rank in the reference table. ± is the standard error over the words.",
  ],
  rows: (["dev", "test"] as const).flatMap((split) =>
    listRowMethods(context.plan).flatMap((method) => {
      const [label, outcome] = [`${split}, ${method.label}`, requestHeldOutScores(context, method, split)];
      if (outcome.status !== "done") return [createRow(label, { words: summariseIfDone([outcome], String) })];
      return outcome.result.bands.map((band) =>
        createRow(`${label}, ranks ${band.minRank} to ${band.maxRank}`, {
          words: { mean: band.wordCount },
          ...summariseGroup(outcome, "", () => band),
        }),
      );
    }),
  ),
  claims: [],
});

export const buildSemanticsTable: Experiment = (context) => {
  const methods = listRowMethods(context.plan);
  const correlations = QUALITY_SIMILARITY_SETS.map(({ set }) => `${set} ρ`);
  const scores = methods.map((method) => ({
    label: method.label,
    neologisms: requestScores(context, scoreNeologisms, { name: "neologisms", sets: ["neologisms"], method }),
    similarities: QUALITY_SIMILARITY_SETS.map(({ set, manifest }) =>
      requestScores(context, scoreRatedPairs, {
        name: `${set} ratings`,
        sets: ["csld", manifest],
        method,
        params: { set },
      }),
    ),
    domain: requestScores(context, scoreDomainGlossary, {
      name: "IT glossaries",
      sets: ["it-glossaries"],
      method,
    }),
  }));
  const rows = scores.map(({ label, neologisms, similarities, domain }) =>
    createRow(label, {
      [HIT_RATES[0]]: summariseEstimate([neologisms], ({ neologism }) => neologism),
      [HIT_RATES[1]]: summariseEstimate([neologisms], ({ alias }) => alias),
      ...Object.fromEntries(
        similarities.map((outcome, index) => [
          correlations[index],
          summariseEstimate([outcome], ({ rho }) => rho),
        ]),
      ),
      crowding: summariseEstimate([domain], ({ crowding }) => crowding),
      "crowding, known terms": aggregateOverSeeds([domain], ({ knownCrowding }) => knownCrowding),
      "pairwise excess": aggregateOverSeeds([domain], ({ pairwiseExcess }) => pairwiseExcess),
    }),
  );

  const glossary = findFirstResult(scores.map(({ domain }) => domain));
  const setNames = ["the neologisms", ...QUALITY_SIMILARITY_SETS.map(({ set }) => set), "the IT glossaries"];
  const leakageNotes = scores.flatMap(({ label, neologisms, similarities, domain }) => {
    const counts = [neologisms, ...similarities, domain].flatMap((outcome, index) =>
      outcome.status === "done" && outcome.result.targetCount > 0
        ? `${outcome.result.targetCount} of ${outcome.result.wordCount} words in ${setNames[index]}`
        : [],
    );
    return counts.length > 0 ? `The training targets of “${label}” include ${counts.join(", ")}.` : [];
  });
  return {
    title: "Vector quality on neologisms, human ratings and a single domain",
    digits: 3,
    notes: [
      "hit@5 is the fraction of entries that have a related word among their five nearest neighbours. The related words are model-labelled and often occur in the definition, which favours the definition mean. ρ is Spearman's correlation with human ratings, with each word of a pair inferred in turn. These sets have no test split, and the neologisms and cos960 were used for tuning. ± is the standard error over the items.",
      `Crowding is the fraction of a term's ten nearest neighbours that are other terms of the same IT glossaries, and it grows with the number of terms${glossary ? `: there are ${glossary.wordCount}, of which the table has ${glossary.knownCount}` : ""}. Pairwise excess is the mean cosine between those known terms minus that between their true vectors. Lower crowding is better, and the ideal excess is zero.`,
      ...leakageNotes,
    ],
    rows,
    claims: evaluateQualityClaims(methods, rows, [
      ["on neologisms and aliases", HIT_RATES],
      ["on agreement with human ratings", correlations],
      ["on crowding", ["crowding"], "lower"],
    ]),
  };
};
