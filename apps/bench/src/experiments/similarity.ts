import { Cell } from "@xinci/cell-runner";
import { SIMILARITY_SETS, type SimilaritySet } from "../data/data-source.ts";
import { scoreCorpusTableSimilarity, scoreWordSimilarity } from "../jobs/words.ts";
import { DEFAULT_METHOD } from "../methods/trained-methods.ts";
import { evaluateClaim, listComparisons } from "../report/claims.ts";
import { aggregateOverSeeds, createRow, type Summary } from "../report/summarise.ts";
import { keyByMeasure, type Experiment } from "./experiment.ts";
import { CTE_TABLE_2 } from "./reported-scores.ts";

const TABLES = {
  "skip-gram": "skip-gram",
  CBOW: "cbow",
  GloVe: "glove",
  JWE: "jwe",
  cw2vec: "cw2vec",
} as const;
const SHOTS = [1, 3, 5];

export const buildCteTable2: Experiment = (context) => {
  const { plan } = context;
  const data = plan.createDataRef("space", "wordsim");
  const buildRow = (label: string, summariseSet: (set: SimilaritySet) => Summary) =>
    createRow(
      label,
      keyByMeasure(SIMILARITY_SETS, SIMILARITY_SETS.map(summariseSet)),
      keyByMeasure(SIMILARITY_SETS, CTE_TABLE_2[label]),
    );
  const buildTableRow = (label: string, needs: Record<string, Cell>) =>
    buildRow(label, (set) =>
      aggregateOverSeeds(
        [
          context.getOutcome(
            new Cell(scoreCorpusTableSimilarity, { label: `${set}, ${label}`, params: { data, set }, needs }),
          ),
        ],
        ({ rho }) => rho,
      ),
    );
  const requestScores = (name: string, set: SimilaritySet) => {
    const { ref, needs } = plan.createMethod(name);
    const params = { data, method: ref, set, shots: SHOTS };
    return context.getSeededOutcomes(scoreWordSimilarity, {
      label: `${set}, ${name}`,
      params,
      needs: { ...needs, texts: plan.createTextsCell() },
      cost: 2,
    });
  };
  const buildMethodRow = (name: string, shots: number, label = `${name}, ${shots}-shot`) =>
    buildRow(label, (set) => aggregateOverSeeds(requestScores(name, set), (byShots) => byShots[shots].rho));

  const rows = [
    ...Object.entries(TABLES).map(([label, algorithm]) =>
      buildTableRow(label, { table: plan.createTableCell(algorithm) }),
    ),
    buildMethodRow("EV-20", 5),
    buildMethodRow("MIMIC17", 1, "MIMIC17"),
    ...(["CTE", DEFAULT_METHOD] as const).flatMap((name) =>
      SHOTS.map((shots) => buildMethodRow(name, shots)),
    ),
    buildTableRow("the reference table's true vectors", {}),
  ];
  const coverage = SIMILARITY_SETS.flatMap((set) => {
    const [first] = requestScores("CTE", set);
    if (first.status !== "done") return [];
    const { pairs, byDefinitions, byAnyText } = first.result[5];
    return ` With the first seed, of the ${pairs} pairs of ${set}, ${byDefinitions} have five definitions and ${byAnyText} five texts.`;
  });
  const { dimension, epochs } = plan.configuration.tables.all;
  return {
    title: "CTE, Table II: word similarity (Spearman's ρ × 100)",
    notes: [
      `One word of each pair is inferred and the other is read from the reference table; the seed selects which. Shots are definitions, supplemented first with dictionary examples and then with corpus sentences.${coverage.join("")}`,
      `The first five rows are tables trained on a corpus, each scored on the pairs that it covers. The paper quotes their scores from Cao et al. Ours are trained once each on our news and Wikipedia corpus (${dimension} dimensions, ${epochs ?? "the default number of"} epochs), which is smaller than the reference table's.`,
    ],
    rows,
    claims: [
      evaluateClaim(
        "CTE with five shots beats MIMIC17 and EV-20.",
        rows,
        listComparisons(["CTE, 5-shot"], ["MIMIC17", "EV-20, 5-shot"], SIMILARITY_SETS),
      ),
      evaluateClaim(
        "CTE gains from more texts.",
        rows,
        listComparisons(["CTE, 5-shot"], ["CTE, 1-shot"], SIMILARITY_SETS),
      ),
      evaluateClaim(
        "On wordsim-296, CTE beats every table trained on a corpus.",
        rows,
        listComparisons(["CTE, 5-shot"], Object.keys(TABLES), ["wordsim-296"]),
      ),
      evaluateClaim(
        "Ours: the evidence method beats CTE on word similarity.",
        rows,
        SHOTS.flatMap((shots) =>
          listComparisons([`${DEFAULT_METHOD}, ${shots}-shot`], [`CTE, ${shots}-shot`], SIMILARITY_SETS),
        ),
      ),
    ],
  };
};
