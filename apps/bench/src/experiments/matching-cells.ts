import { Cell } from "@xinci/cell-runner";
import type { MatcherName, MatcherSettings } from "@xinci/eval-tasks/matching";
import type { MatchingSet } from "../data/data-source.ts";
import { convertToPercent } from "../statistics/numbers.ts";
import { extendTable, prepareMatching, scoreMatcher } from "../jobs/downstream.ts";
import { DEFAULT_METHOD } from "../methods/trained-methods.ts";
import { NO_VECTOR_BASELINE, REPLACEMENT_RATES, type Plan } from "../plan.ts";
import { describeSizes, type ExperimentContext } from "./experiment.ts";

export const SET_NAMES = { bq: "BQ", lcqmc: "LCQMC" };
export const REPLACEMENT_METHODS = ["LASER", "SBERT-WK", "SEMTS-BERT", DEFAULT_METHOD] as const;
export const EMBEDDINGS = ["static", "dynamic"] as const;

/** Approximate run time in the default configuration, in seconds. */
const COSTS: Partial<Record<MatcherName, number>> = {
  bimpm: 10,
  diin: 10,
  dcnn: 4,
  bilstm: 3,
  "text-cnn": 3,
};

export interface MatchingRun {
  set: MatchingSet;
  matcher: MatcherName;
  /** The default is word units with static vectors. */
  settings?: Partial<MatcherSettings>;
  replacement?: { methodName: (typeof REPLACEMENT_METHODS)[number]; rate: number };
}

function createTaskCell(plan: Plan, set: MatchingSet) {
  const params = {
    data: plan.createLexicalDataRef(set),
    set,
    sizes: plan.configuration.matching.sizes[set],
    rates: REPLACEMENT_RATES,
  };
  return new Cell(prepareMatching, { label: `prepare ${set}`, params, cost: 8 });
}

/** Identical runs have identical keys, so tables and figures share their cells. */
export function requestScores(
  context: ExperimentContext,
  { set, matcher, settings, replacement }: MatchingRun,
) {
  const { plan } = context;
  const methodName = replacement?.methodName;
  const method = !methodName
    ? NO_VECTOR_BASELINE
    : methodName === DEFAULT_METHOD
      ? plan.createMethod(methodName)
      : plan.createRidgeMethod(methodName);
  if (!method) return [];
  const task = createTaskCell(plan, set);
  const replacementLabel = replacement
    ? `${methodName} at ${convertToPercent(replacement.rate)}%`
    : "nothing replaced";
  const vectors = new Cell(extendTable, {
    label: `vectors for ${set}, ${replacementLabel}`,
    params: {
      data: plan.createDataRef("space"),
      method: method.ref,
      glossary: replacement && String(replacement.rate),
    },
    needs: { ...method.needs, task },
    cost: 4,
  });
  const runSettings = { unit: "word", embeddings: "static", ...settings } as const;
  const configured = plan.configuration.matching.settings;
  return context.getSeededOutcomes(scoreMatcher, {
    label: [set, matcher, ...Object.values(runSettings), replacementLabel].join(", "),
    params: { ...configured.all, ...configured[matcher], ...runSettings, matcher },
    needs: { task, vectors },
    cost: COSTS[matcher],
  });
}

export function describeMatchingSetup(context: ExperimentContext, set: MatchingSet): string {
  const task = context.getResult(createTaskCell(context.plan, set));
  const { hidden, epochs } = context.plan.configuration.matching.settings.all;
  const modelSize = hidden
    ? `The matchers have a hidden size of about ${hidden} and train for ${epochs} epochs, far below the published sizes.`
    : undefined;
  return [`${SET_NAMES[set]}: ${describeSizes(task)}.`, task?.note, modelSize].filter(Boolean).join(" ");
}
