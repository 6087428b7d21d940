import { Cell } from "@xinci/cell-runner";
import { RANKING_WORDS } from "@xinci/datasets";
import {
  HELD_OUT_WORDS,
  listFirstCaseNeighbours,
  NDCG_BLOCK_KEYS,
  scoreNeighbourRanking,
} from "../jobs/words.ts";
import { DEFAULT_METHOD } from "../methods/trained-methods.ts";
import type { Plan } from "../plan.ts";
import { evaluateClaim, listComparisons } from "../report/claims.ts";
import { aggregateOverSeeds, createRow, summariseIfDone } from "../report/summarise.ts";
import { keyByMeasure, type Experiment } from "./experiment.ts";
import { CTE_TABLE_4, CTE_TABLE_5 } from "./reported-scores.ts";

const VARIANTS = [
  { label: "n-CTE", method: "CTE", reads: "sentences" },
  { label: "l-CTE", method: "l-CTE", reads: "definitions" },
  { label: "CTE", method: "CTE", reads: "definitions" },
  { label: DEFAULT_METHOD, method: DEFAULT_METHOD, reads: "definitions" },
] as const;

function createCellOptions(
  plan: Plan,
  task: string,
  { label, method, reads }: (typeof VARIANTS)[number],
  shots: number[],
) {
  const { ref, needs } = plan.createMethod(method);
  return {
    label: `${task}, ${label}`,
    params: { data: plan.createDataRef("space"), method: ref, reads, shots },
    needs: { ...needs, texts: plan.createTextsCell() },
  };
}

export const buildCteTable4: Experiment = (context) => {
  const [shots, measure] = [[1, 3, 5], "five nearest words"];
  const outcomes = VARIANTS.map((variant) => [
    context.getOutcome(
      new Cell(listFirstCaseNeighbours, createCellOptions(context.plan, "neighbours", variant, shots)),
    ),
  ]);
  const buildRow = (label: string, variantIndex: number, count: number, list: "inferred" | "gold") =>
    createRow(
      label,
      { [measure]: summariseIfDone(outcomes[variantIndex], ([byShots]) => byShots[count][list].join(" ")) },
      CTE_TABLE_4[label] ? { [measure]: CTE_TABLE_4[label] } : undefined,
    );
  return {
    title: `CTE, Table IV: the words nearest to ${RANKING_WORDS[0]}`,
    notes: [
      "n-CTE is CTE with usage sentences instead of definitions, and l-CTE averages the texts' vectors. “gold” lists the neighbours of the word's true vector. Our table and texts differ from the paper's, so the neighbours differ too. Table V scores them.",
    ],
    rows: [
      ...VARIANTS.flatMap(({ label }, variantIndex) =>
        shots.map((count) => buildRow(`${label}, ${count}-shot`, variantIndex, count, "inferred")),
      ),
      buildRow("gold", 0, shots[0], "gold"),
    ],
    claims: [],
  };
};

export const buildCteTable5: Experiment = (context) => {
  const shots = [1, 3, 5, 7];
  const groups = [...RANKING_WORDS, HELD_OUT_WORDS];
  const measures = groups.flatMap((group) => [`${group} @5`, `${group} @10`]);
  const rows = VARIANTS.flatMap((variant) => {
    const outcomes = context.getSeededOutcomes(scoreNeighbourRanking, {
      ...createCellOptions(context.plan, "NDCG", variant, shots),
      cost: 12,
    });
    return shots.map((count) => {
      const label = `${variant.label}, ${count}-shot`;
      const summaries = groups.flatMap((group) =>
        [0, 1].map((index) =>
          aggregateOverSeeds(
            outcomes,
            (byShots) => byShots[count][group][index],
            (byShots) => (group === HELD_OUT_WORDS ? byShots[count][NDCG_BLOCK_KEYS[index]] : undefined),
          ),
        ),
      );
      return createRow(label, keyByMeasure(measures, summaries), keyByMeasure(measures, CTE_TABLE_5[label]));
    });
  });
  const texts = context.getResult(context.plan.createTextsCell());
  const counts = texts && [
    ...Object.entries(texts.definitions).map(([word, count]) => `${word} has ${count}`),
    `a held-out word ${texts.heldOutDefinitions.toFixed(1)} on average`,
  ];
  const compareByShots = (better: string, worse: string, shotCounts: number[]) =>
    shotCounts.flatMap((count) =>
      listComparisons([`${better}, ${count}-shot`], [`${worse}, ${count}-shot`], measures.slice(-2)),
    );
  return {
    title: "CTE, Table V: NDCG (%) of a new word's neighbours",
    notes: [
      "The true vector's ten nearest words have gains from 10 down to 1; the paper does not specify its gains. For each seed, the texts of a case-study word are sampled ten times and those of a held-out word once. 准备金 replaces the paper's 备付金, which the reference table lacks; the quoted scores are for 备付金.",
      `Even with long definitions split into sentences, there are fewer than seven per word${counts ? `: ${counts.join(", ")}` : ""}. A row then uses all available definitions. Three words are too small a sample, so the claims are evaluated on the held-out words.`,
    ],
    rows,
    claims: [
      evaluateClaim(
        "Definitions give better vectors than usage sentences.",
        rows,
        compareByShots("CTE", "n-CTE", shots),
      ),
      evaluateClaim(
        "The aggregator beats the mean of the texts' vectors.",
        rows,
        compareByShots("CTE", "l-CTE", shots.slice(1)),
      ),
      evaluateClaim(
        "More texts give better vectors.",
        rows,
        ["CTE", "n-CTE"].flatMap((name) =>
          listComparisons([`${name}, 7-shot`], [`${name}, 1-shot`], measures.slice(-2)),
        ),
      ),
      evaluateClaim(
        "Ours: the evidence method ranks neighbours better than CTE.",
        rows,
        compareByShots(DEFAULT_METHOD, "CTE", shots),
      ),
    ],
  };
};
