import { Cell } from "@xinci/cell-runner";
import { scoreHeldOut } from "../jobs/words.ts";
import { DEFAULT_METHOD, TRAINED_METHODS } from "../methods/trained-methods.ts";
import { evaluateClaim, listComparisons } from "../report/claims.ts";
import { aggregateOverItems, createRow } from "../report/summarise.ts";
import type { Experiment } from "./experiment.ts";

const RIDGE_ENCODERS = ["LASER", "SBERT-WK", "SEMTS-BERT"] as const;

export const buildHeldOutTable: Experiment = (context) => {
  const { plan } = context;
  const methods = [
    ...RIDGE_ENCODERS.map((name) => [`${name}, ridge map`, plan.createRidgeMethod(name)] as const),
    ...[...Object.keys(TRAINED_METHODS), ...plan.externalMethodNames].map(
      (label) => [label, plan.createMethod(label)] as const,
    ),
  ];
  const rows = methods.map(([label, method]) => {
    const outcomes = method
      ? [
          context.getOutcome(
            new Cell(scoreHeldOut, {
              label: `held-out words, ${label}`,
              params: { data: plan.createDataRef("space", "heldout"), method: method.ref },
              needs: method.needs,
              cost: 6,
            }),
          ),
        ]
      : [];
    return createRow(label, {
      "overlap@10": aggregateOverItems(outcomes, ({ overlap }) => overlap),
      MRR: aggregateOverItems(outcomes, ({ mrr }) => mrr),
      cosine: aggregateOverItems(outcomes, ({ cosine }) => cosine),
    });
  });
  const baselines = rows.map(({ label }) => label).filter((label) => label !== DEFAULT_METHOD);
  return {
    title: "Held-out test words: every method and ablation of the papers' experiments",
    digits: 3,
    notes: [
      "These are the models that the tables below use. Each was trained at this configuration's size and without any experiment's out-of-vocabulary words, so it may score lower than the same method trained with xinci-train. ± is the standard error over the words.",
      "“Projection head” is the model that xinci-train semts writes. A “ridge map” is a linear regression from a sentence encoder's vector of the first definition to the table.",
    ],
    rows,
    claims: [
      evaluateClaim(
        "Ours: trained on the same data, the evidence method has a higher overlap@10 than every other method.",
        rows,
        listComparisons([DEFAULT_METHOD], baselines, ["overlap@10"]),
      ),
      evaluateClaim(
        "Ours: trained on the same data, the evidence method has a higher MRR and cosine than every other method.",
        rows,
        listComparisons([DEFAULT_METHOD], baselines, ["MRR", "cosine"]),
      ),
    ],
  };
};
