import { Cell } from "@xinci/cell-runner";
import {
  extendTable,
  OOV_GLOSSARY,
  prepareWordTask,
  scoreNer,
  scorePos,
  scoreTextClassification,
} from "../jobs/downstream.ts";
import { DEFAULT_METHOD, TRAINED_METHODS } from "../methods/trained-methods.ts";
import type { MethodRef } from "../methods/word-methods.ts";
import { NO_VECTOR_BASELINE, type Artifact, type Plan } from "../plan.ts";
import { evaluateClaim, listComparisons } from "../report/claims.ts";
import { aggregateOverSeeds, createRow } from "../report/summarise.ts";
import { describeSizes, keyByMeasure, type ExperimentContext, type Experiment } from "./experiment.ts";
import { CTE_TABLE_3 } from "./reported-scores.ts";

const MEASURES = ["TC accuracy", "Boson F1", "MSRA F1", "POS accuracy", "POS, OOV words"];
const ABLATIONS = Object.keys(TRAINED_METHODS).filter((name) => name.startsWith("CTE without"));
const REFERENCE_ROW = "skip-gram";

function createTaskCells(plan: Plan) {
  const { textClassification, tagging } = plan.configuration;
  const createTaskCell = (set: Parameters<typeof prepareWordTask.run>[0]["set"], sizes: object) =>
    new Cell(prepareWordTask, {
      label: `prepare ${set}`,
      params: { data: plan.createLexicalDataRef(set.replace("-5", "")), set, sizes },
      cost: 5,
    });
  return {
    TC: createTaskCell("fudan-5", textClassification.sizes),
    Boson: createTaskCell("boson", tagging.sizes.boson),
    MSRA: createTaskCell("msra", tagging.sizes.msra),
    POS: createTaskCell(tagging.pos, tagging.sizes.pos),
  };
}

/** If `glossary` is undefined, no word is removed from the table. */
function requestScores(
  context: ExperimentContext,
  rowLabel: string,
  { ref, needs }: Artifact<MethodRef>,
  glossary: string | undefined,
) {
  const { plan } = context;
  const tasks = createTaskCells(plan);
  const createCellOptions = <Params>(name: keyof typeof tasks, params: Params) => {
    const [task, label] = [tasks[name], `${name}, ${rowLabel}`];
    const extension = { data: plan.createDataRef("space"), method: ref, glossary };
    const vectors = new Cell(extendTable, {
      label: `vectors for ${label}`,
      params: extension,
      needs: { ...needs, task },
      cost: 3,
    });
    return { label, params, needs: { task, vectors }, cost: 5 };
  };
  const { textClassification, tagging } = plan.configuration;
  return {
    classificationAndNer: [
      context.getSeededOutcomes(
        scoreTextClassification,
        createCellOptions("TC", textClassification.settings),
      ),
      context.getSeededOutcomes(scoreNer, createCellOptions("Boson", tagging.settings)),
      context.getSeededOutcomes(scoreNer, createCellOptions("MSRA", tagging.settings)),
    ],
    pos: context.getSeededOutcomes(scorePos, createCellOptions("POS", tagging.settings)),
  };
}

export const buildCteTable3: Experiment = (context) => {
  const { plan } = context;
  const buildRow = (label: string, method: Artifact<MethodRef>, glossary?: string) => {
    const { classificationAndNer, pos } = requestScores(context, label, method, glossary);
    const summaries = [
      ...classificationAndNer.map((outcomes) =>
        aggregateOverSeeds(
          outcomes,
          ({ score }) => score,
          ({ blocks }) => blocks,
        ),
      ),
      aggregateOverSeeds(
        pos,
        ({ all }) => all,
        ({ blocks }) => blocks,
      ),
      aggregateOverSeeds(
        pos,
        ({ newWords }) => newWords,
        ({ oovBlocks }) => oovBlocks,
      ),
    ];
    return createRow(label, keyByMeasure(MEASURES, summaries), keyByMeasure(MEASURES, CTE_TABLE_3[label]));
  };
  const { classificationAndNer, pos } = requestScores(
    context,
    REFERENCE_ROW,
    NO_VECTOR_BASELINE,
    OOV_GLOSSARY,
  );
  const majorityScores = [
    ...classificationAndNer.map(([first]) => aggregateOverSeeds([first], ({ baseline }) => baseline)),
    aggregateOverSeeds([pos[0]], ({ baseline }) => baseline.all),
    aggregateOverSeeds([pos[0]], ({ baseline }) => baseline.newWords),
  ];
  const rows = [
    createRow("majority class or tag", keyByMeasure(MEASURES, majorityScores)),
    buildRow(REFERENCE_ROW, NO_VECTOR_BASELINE, OOV_GLOSSARY),
    buildRow("CBOW", { ...NO_VECTOR_BASELINE, needs: { table: plan.createTableCell("cbow") } }, OOV_GLOSSARY),
    buildRow(
      "GloVe",
      { ...NO_VECTOR_BASELINE, needs: { table: plan.createTableCell("glove") } },
      OOV_GLOSSARY,
    ),
    ...(["MIMIC17", "CTEc", "CTE", ...ABLATIONS, DEFAULT_METHOD] as const).map((name) =>
      buildRow(name, plan.createMethod(name), OOV_GLOSSARY),
    ),
    buildRow("skip-gram, no word removed", NO_VECTOR_BASELINE),
  ];
  const taskDescriptions = Object.entries(createTaskCells(plan)).map(([name, task]) => {
    const counts = context.getResult(task);
    const oovDescription = counts
      ? `, with ${counts.newWords} OOV words (${counts.defined} defined) that make up ${counts.percentOfText.toFixed(1)}% of the test tokens`
      : "";
    return `${name}: ${describeSizes(counts)}${oovDescription}.`;
  });
  const { hidden, epochs } = plan.configuration.tagging.settings;
  return {
    title: "CTE, Table III: downstream tasks",
    notes: [
      "The OOV words are the Chinese words that the reference table lacks, plus a tenth of the table's words that a dictionary defines, whose vectors are removed. A method reads up to five definitions of each word, or one sentence from the task if there is no definition. “skip-gram” is the reference table with no vectors for the OOV words, and is the baseline for the rows from MIMIC17 on. CBOW and GloVe are the smaller tables of Table II, also with no vectors for them. TC is text classification.",
      taskDescriptions.join(" "),
      `The taggers use frozen vectors, have ${hidden ?? "the default number of"} hidden units per direction and train for ${epochs} epochs. POS tagging uses the People's Daily corpus ${plan.configuration.tagging.pos}; the paper uses that of 2014. The paper does not state which words it defined, or from which source.`,
    ],
    rows,
    claims: [
      evaluateClaim(
        "CTE's vectors beat giving OOV words no vector.",
        rows,
        listComparisons(["CTE"], [REFERENCE_ROW], MEASURES),
      ),
      evaluateClaim(
        "CTE beats MIMIC17 and CTEc downstream.",
        rows,
        listComparisons(["CTE"], ["MIMIC17", "CTEc"], MEASURES),
      ),
      evaluateClaim("Every component of CTE helps.", rows, listComparisons(["CTE"], ABLATIONS, MEASURES)),
      evaluateClaim(
        "Ours: extending a table with the evidence method beats giving OOV words no vector.",
        rows,
        listComparisons([DEFAULT_METHOD], [REFERENCE_ROW], MEASURES),
      ),
      evaluateClaim(
        "Ours: the evidence method beats CTE downstream.",
        rows,
        listComparisons([DEFAULT_METHOD], ["CTE"], MEASURES),
      ),
    ],
  };
};
