import { Cell } from "@xinci/cell-runner";
import { AMINO_ACIDS } from "@xinci/datasets";
import { projectAminoAcids } from "../jobs/case-studies.ts";
import { DEFAULT_METHOD } from "../methods/trained-methods.ts";
import { evaluateClaim, listComparisons } from "../report/claims.ts";
import { createScatterPlot } from "../report/plots.ts";
import { aggregateOverItems, createRow } from "../report/summarise.ts";
import type { Experiment } from "./experiment.ts";

const METHODS = ["CTE", "MIMIC17", DEFAULT_METHOD] as const;
const NO_SEPARATION = "no separation";
const [GENERAL, HYDROPHILIC, ESSENTIAL] = [
  "acids against other words",
  "by hydrophilicity",
  "essential or not",
];

export const buildCteFigure2: Experiment = (context) => {
  const { plan } = context;
  const projections = METHODS.map((name) => {
    const { ref, needs } = plan.createMethod(name);
    const params = { data: plan.createDataRef("space", "case-studies", "heldout"), method: ref };
    return {
      name,
      outcome: context.getOutcome(
        new Cell(projectAminoAcids, { label: `amino acids, ${name}`, params, needs, cost: 5 }),
      ),
    };
  });
  const rows = [
    ...projections.map(({ name, outcome }) =>
      createRow(name, {
        [GENERAL]: aggregateOverItems([outcome], ({ general }) => general.map((ratio) => 1 - ratio)),
        [HYDROPHILIC]: aggregateOverItems([outcome], ({ hydrophilic }) =>
          hydrophilic.map((ratio) => 1 - ratio),
        ),
        [ESSENTIAL]: aggregateOverItems([outcome], ({ essential }) => essential.map((ratio) => 1 - ratio)),
      }),
    ),
    createRow(NO_SEPARATION, {
      [GENERAL]: { mean: 0 },
      [HYDROPHILIC]: { mean: 0 },
      [ESSENTIAL]: { mean: 0 },
    }),
  ];

  const results = projections.flatMap(({ name, outcome }) =>
    outcome.status === "done" ? [{ panel: name, ...outcome.result }] : [],
  );
  const vocabularyPoints = results
    .filter(({ panel }) => panel === "CTE")
    .flatMap(({ panel, neighbours, amongOthers: points }) =>
      points.map((point, index) => {
        const group =
          index < AMINO_ACIDS.length
            ? "amino acid"
            : neighbours.includes(point.word)
              ? "a nearest known word"
              : "general word";
        return { ...point, panel, group };
      }),
    );
  const groupByProperty = (property: "hydrophilic" | "essential", opposite: string) =>
    results.flatMap(({ panel, alone }) =>
      alone.map((point, index) => ({
        ...point,
        panel,
        group: AMINO_ACIDS[index][property] ? property : opposite,
      })),
    );
  return {
    title: "CTE, Figure 2: twenty amino acids, by t-SNE",
    digits: 3,
    notes: [
      "Each amino acid is embedded from the first one to four sentences of its Wikipedia article, which seldom state either property. The paper uses five texts from Baidu Baike that do.",
      "t-SNE distorts distances, so the table measures separation in the original space, as 1 minus the ratio of an amino acid's mean intra-class cosine distance to its mean inter-class distance. The “other words” are unrelated words embedded by the same method, because inferred vectors are similar to each other regardless of meaning. ± is the standard error over the amino acids.",
    ],
    plots: [
      {
        caption: "(a) Among general words, by CTE.",
        spec: createScatterPlot(vocabularyPoints, { width: 1160, height: 640 }),
      },
      {
        caption: "(b) By hydrophilicity.",
        spec: createScatterPlot(groupByProperty("hydrophilic", "hydrophobic")),
      },
      {
        caption: "(c) Essential against non-essential.",
        spec: createScatterPlot(groupByProperty("essential", "non-essential")),
      },
    ],
    rows,
    claims: [
      evaluateClaim("CTE separates the amino acids from general words.", rows, [
        ["CTE", NO_SEPARATION, GENERAL],
      ]),
      evaluateClaim(
        "CTE clusters the amino acids by their properties better than MIMIC17.",
        rows,
        listComparisons(["CTE"], ["MIMIC17"], [HYDROPHILIC, ESSENTIAL]),
      ),
    ],
  };
};
