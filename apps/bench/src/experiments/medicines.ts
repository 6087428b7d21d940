import { Cell } from "@xinci/cell-runner";
import { computeMedicineDistances } from "../jobs/case-studies.ts";
import { DEFAULT_METHOD } from "../methods/trained-methods.ts";
import { evaluateClaim, listComparisons } from "../report/claims.ts";
import { createHeatMap } from "../report/plots.ts";
import { aggregateOverSeeds, aggregateOverItems, createRow } from "../report/summarise.ts";
import { type Experiment } from "./experiment.ts";

const ENCODERS = ["LASER", "SBERT-WK", "SEMTS-BERT"] as const;
const CLOSENESS = "closeness";

export const buildSemtsFigure10: Experiment = (context) => {
  const { plan } = context;
  const data = plan.createDataRef("space", "case-studies", "heldout");
  const requestPanel = (panel: string, params: object, needs: Record<string, Cell> = {}) => ({
    panel,
    outcomes: [
      context.getOutcome(
        new Cell(computeMedicineDistances, {
          label: `medicines, ${panel}`,
          params: { data, ...params },
          needs,
          cost: 3,
        }),
      ),
    ],
  });
  const defaultMethod = plan.createMethod(DEFAULT_METHOD);
  const panels = [
    requestPanel("Word2Vec", {}),
    ...ENCODERS.map((name) => {
      const encoder = plan.createEncoder(name);
      return encoder
        ? requestPanel(name, { encoder: encoder.ref }, encoder.needs)
        : { panel: name, outcomes: [] };
    }),
    requestPanel(DEFAULT_METHOD, { method: defaultMethod.ref }, defaultMethod.needs),
  ];
  // A word's distance to itself is 0, so the mean excludes it.
  const computeCloseness = (distances: number[]) =>
    1 - distances.reduce((sum, distance) => sum + distance) / (distances.length - 1);
  const rows = panels.map(({ panel, outcomes }) =>
    createRow(panel, {
      [CLOSENESS]: aggregateOverItems(outcomes, ({ matrix }) => matrix.map(computeCloseness)),
      words: aggregateOverSeeds(outcomes, ({ words }) => words.length),
    }),
  );
  const distances = panels.flatMap(({ panel, outcomes: [outcome] }) => {
    if (outcome?.status !== "done") return [];
    const { words, matrix } = outcome.result;
    return words.flatMap((row, i) => words.map((column, j) => ({ panel, row, column, value: matrix[i][j] })));
  });
  return {
    title: "SEMTS-BERT, Figure 10: relative distances between nine traditional medicines",
    digits: 3,
    notes: [
      "The relative distance is the cosine distance between two medicines, divided by their mean distance to unrelated words embedded in the same way. Without this normalisation, a method that mapped all words to one point would score best. Closeness is 1 minus the mean relative distance, ± the standard error over the words. The sentence encoders use their raw vectors of the definitions, as in the paper. Word2Vec is the reference table, restricted to the medicines that it contains.",
    ],
    plots: [
      {
        caption: "Relative distances; darker is closer.",
        spec: createHeatMap(distances, "relative distance"),
      },
    ],
    rows,
    claims: [
      evaluateClaim(
        "SEMTS-BERT puts the medicines closer together than the other methods do.",
        rows,
        listComparisons(["SEMTS-BERT"], ["Word2Vec", "LASER", "SBERT-WK"], [CLOSENESS]),
      ),
    ],
  };
};
