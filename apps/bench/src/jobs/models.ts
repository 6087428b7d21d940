import { cp } from "node:fs/promises";
import { basename, join } from "node:path";
import { writeTinyBert } from "@xinci/bert";
import type { JobContext } from "@xinci/cell-runner";
import { saveModel, type RunOptions } from "@xinci/core/train";
import { RANKING_WORDS } from "@xinci/datasets";
import { chooseNewWords } from "@xinci/eval-tasks";
import { buildTrainingSet, Lexicon, type TrainingSet } from "@xinci/lexicon";
import { getMethod, trainMethod } from "@xinci/method";
import { getDataSource, type DataRef } from "../data/data-ref.ts";
import {
  MATCHING_SETS,
  QUALITY_SIMILARITY_SETS,
  sampleCorpus,
  SIMILARITY_SETS,
  type DataSource,
} from "../data/data-source.ts";
import { fitRidgeMethod } from "../methods/ridge.ts";
import { openEncoder, type EncoderRef } from "../methods/sentence-encoders.ts";
import { defineJob } from "./define-job.ts";
import { MODEL_DIRECTORY, readJson, writeJson } from "./files.ts";
import { analyseMatchingVocabulary, loadDefinedWords } from "./matching-vocabulary.ts";

const OOV_WORDS_FILE = "new-words.json";
const CHECKPOINT_DIRECTORY = "checkpoints";

async function writeOovWords(directory: string, words: Set<string>) {
  await writeJson(directory, OOV_WORDS_FILE, [...words]);
  return { words: words.size };
}

/** Lists the words that any of the papers' experiments treats as out of vocabulary, so that one model serves all of them. */
export const listOovWords = defineJob(
  "list new words",
  1,
  async (params: { data: DataRef; rate: number }, { folder: directory }) => {
    const data = getDataSource(params.data);
    const [table, definedWords] = [await data.loadTable(), await loadDefinedWords(data)];
    const entries = await Promise.all([
      data.loadHeldOut("dev"),
      data.loadHeldOut("test"),
      data.loadCaseStudies(),
    ]);
    const pairs = await Promise.all(SIMILARITY_SETS.map((name) => data.loadWordPairs(name)));
    const words = new Set([
      ...entries.flat().map(({ word }) => word),
      ...RANKING_WORDS,
      ...pairs.flat().flatMap(({ first, second }) => [first, second]),
      ...chooseNewWords(table.words, table).filter((word) => definedWords.has(word)),
    ]);
    for (const name of MATCHING_SETS) {
      const { listReplacedWords } = await analyseMatchingVocabulary(data, name);
      for (const word of listReplacedWords(params.rate)) words.add(word);
    }
    return writeOovWords(directory, words);
  },
);

/** Lists the words that the vector quality tables treat as out of vocabulary. */
export const listQualityWords = defineJob(
  "list quality words",
  1,
  async (params: { data: DataRef }, { folder: directory }) => {
    const data = getDataSource(params.data);
    const entries = await Promise.all([
      data.loadHeldOut("dev"),
      data.loadHeldOut("test"),
      data.loadNeologisms(),
      data.loadDomainGlossary(),
    ]);
    const pairs = await Promise.all(QUALITY_SIMILARITY_SETS.map(({ set }) => data.loadWordPairs(set)));
    return writeOovWords(
      directory,
      new Set([
        ...entries.flat().map(({ word }) => word),
        ...pairs.flat().flatMap(({ first, second }) => [first, second]),
      ]),
    );
  },
);

/** Excludes the words that the dependency `newWords` lists. */
async function loadTrainingSet(
  data: DataSource,
  needs: JobContext["needs"],
  targetCount: number | undefined,
): Promise<TrainingSet> {
  const exclude = await readJson<string[]>(needs.newWords.folder, OOV_WORDS_FILE);
  const set = buildTrainingSet(Lexicon.from(await data.loadTable()), (await data.loadDictionaries()).flat(), {
    exclude,
  });
  // Targets are ordered by hash, so a prefix is an unbiased sample.
  return { ...set, targets: set.targets.slice(0, targetCount) };
}

interface ModelParams {
  data: DataRef;
  /** The method's name in the registry. */
  trainer: string;
  version: number;
  /** The number of training targets (default: all). */
  words?: number;
  /** The fraction of the corpus to train on (default: none). */
  corpusShare?: number;
  run?: Pick<RunOptions, "epochs" | "maxSteps" | "patience">;
  options: object;
}

/** With a `firstStage` dependency, training resumes from that model's checkpoints and fits only the aggregator. */
export const trainModel = defineJob(
  "train model",
  1,
  async (params: ModelParams, { folder: directory, needs }) => {
    const { trainer: methodName, version, words: targetCount, corpusShare: corpusFraction } = params;
    const method = await getMethod(methodName);
    if (method.version !== version)
      throw new Error(
        `Expected version ${version} of the method "${methodName}", found ${method.version}. Run the same code on every machine.`,
      );
    const data = getDataSource(params.data);
    const checkpoints = join(directory, CHECKPOINT_DIRECTORY);
    if (needs.firstStage) {
      const filter = (path: string) => !basename(path).startsWith("aggregator");
      await cp(join(needs.firstStage.folder, CHECKPOINT_DIRECTORY), checkpoints, { recursive: true, filter });
    }
    const model = await trainMethod(method, {
      set: await loadTrainingSet(data, needs, targetCount),
      run: { ...params.run, checkpoints },
      options: { ...params.options, ...(needs.backbone && { backbone: needs.backbone.folder }) },
      openCorpus: corpusFraction ? () => sampleCorpus(data, corpusFraction) : undefined,
    });
    await saveModel(join(directory, MODEL_DIRECTORY), model);
  },
);

export const fitRidgeMap = defineJob(
  "fit ridge map",
  1,
  async (
    { data, encoder, words: targetCount }: { data: DataRef; encoder: EncoderRef; words?: number },
    { folder: directory, needs },
  ) =>
    fitRidgeMethod(
      directory,
      await openEncoder(encoder, needs),
      await loadTrainingSet(getDataSource(data), needs, targetCount),
    ),
);

/** Creates a backbone with random weights, for a configuration that downloads nothing. */
export const createTinyBert = defineJob(
  "make tiny BERT",
  1,
  async ({ data }: { data: DataRef }, { folder: directory }) =>
    writeTinyBert(directory, { texts: [...(await getDataSource(data).loadTable()).words, "。"] }),
);
