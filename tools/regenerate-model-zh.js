// Rebuilds packages/model-zh/data from the data directory in XINCI_DATA. An interrupted run resumes.
// The arguments select steps: table, other-tables, evidence, large. The default is all of them.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { trainTable } from "@xinci/baselines/tables";
import * as datasets from "@xinci/datasets";
import { FREQUENT_WORDS_PATH, LARGE_MODEL_PATH, MODEL_PATH, TABLE_PATH } from "@xinci/model-zh";
import { readTable, writeTable } from "@xinci/vectors";

const WORK_DIRECTORY = "dist/model-zh";
const EPOCH_COUNT = 24;
const TRUNCATED_TABLE = { path: join(WORK_DIRECTORY, "truncated.xv"), limit: 24_000 };
/** Tables of other algorithms and sizes, so that the weights generalise. */
const OTHER_TABLES = /** @type {const} */ ([
  { algorithm: "cbow", limit: undefined, settings: { dimension: 200, epochs: 4 } },
  { algorithm: "skip-gram", limit: 30_000, settings: { dimension: 64, epochs: 2 } },
  { algorithm: "fasttext", limit: undefined, settings: { dimension: 100, epochs: 2 } },
  // Undertrained, like a table from a small corpus.
  {
    algorithm: "cbow",
    limit: undefined,
    settings: { dimension: 128, epochs: 2, rate: 0.025, sample: 0.001 },
  },
]).map((table) => ({
  ...table,
  path: join(WORK_DIRECTORY, `${table.algorithm}-${table.settings.dimension}.xv`),
}));

const referencePath = await datasets.locateReferenceTable();

async function writeBuiltInTable() {
  const table = await readTable(referencePath);
  await writeTable(TABLE_PATH, table, { quantise: true });
  writeFileSync(FREQUENT_WORDS_PATH, `${table.words.join("\n")}\n`);
}

async function writeOtherTables() {
  await writeTable(TRUNCATED_TABLE.path, await readTable(referencePath, { limit: TRUNCATED_TABLE.limit }));
  const fudanPath = join(WORK_DIRECTORY, "fudan.txt");
  const { train, dev, test } = await datasets.loadFudan();
  writeFileSync(fudanPath, [...train, ...dev, ...test].map(({ text }) => text).join("\n"));
  const files = [...(await datasets.locateCorpus()), fudanPath];
  for (const { algorithm, limit, settings, path } of OTHER_TABLES.filter(({ path }) => !existsSync(path))) {
    console.error(`Training ${path}`);
    const fullPath = join(WORK_DIRECTORY, "full.xv");
    await writeTable(fullPath, (await trainTable(algorithm, { files }, { ...settings, minCount: 8 })).table);
    await writeTable(path, await readTable(fullPath, { limit }));
  }
}

/** Writes the words of every evaluation set as a glossary, and returns its path. */
async function writeExcludedWords() {
  const pairs = await Promise.all(datasets.WORD_PAIR_SETS.map((name) => datasets.loadWordPairs(name)));
  const glossaries = await Promise.all([
    datasets.loadHeldOut("dev"),
    datasets.loadHeldOut("test"),
    datasets.loadCaseStudies(),
    datasets.loadNeologisms(),
    datasets.loadItGlossaries(),
  ]);
  const words = new Set([
    ...pairs.flat().flatMap(({ first, second }) => [first, second]),
    ...glossaries.flat().map(({ word }) => word),
    ...datasets.RANKING_WORDS,
  ]);
  const path = join(WORK_DIRECTORY, "excluded-words.jsonl");
  writeFileSync(
    path,
    [...words].map((word) => `${JSON.stringify({ word, definitions: [word] })}\n`).join(""),
  );
  return path;
}

/** @param {string[][]} options */
async function trainModel(options) {
  const command = [
    ["apps/trainer/bin/xinci-train.js", "evidence"],
    ["--vectors", referencePath],
    ["--dictionary", await datasets.locateDictionary("moe")],
    ["--exclude", await writeExcludedWords()],
    ...options,
  ];
  execFileSync(process.execPath, command.flat(), { stdio: "inherit" });
}

const STEPS = {
  table: writeBuiltInTable,
  "other-tables": writeOtherTables,
  evidence: async () =>
    trainModel([
      ["--also", ...[...OTHER_TABLES, TRUNCATED_TABLE].map(({ path }) => path)],
      ["--corpus", ...(await datasets.locateCorpus())],
      ["--epochs", `${EPOCH_COUNT}`, "--patience", `${EPOCH_COUNT}`],
      ["-o", MODEL_PATH],
    ]),
  large: () => trainModel([["--encoder", "-o", LARGE_MODEL_PATH]]),
};

mkdirSync(WORK_DIRECTORY, { recursive: true });
const selectedSteps = process.argv.slice(2);
for (const [name, runStep] of Object.entries(STEPS))
  if (selectedSteps.length === 0 || selectedSteps.includes(name)) await runStep();
