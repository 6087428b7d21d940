import { join } from "node:path";
import { NORMALIZER_FILE, openOnnx, TableFrame, type ModelFolder, type Weights } from "@xinci/core";
import {
  exportOnnx,
  loadCheckpoint,
  trainStage,
  type RunOptions,
  type TrainedModel,
} from "@xinci/core/train";
import { XinciError } from "@xinci/io";
import { countOccurrences, scoreValidation, type TrainingSet } from "@xinci/lexicon";
import type { Corpus } from "@xinci/method";
import { buildContextTokenIndex, FIRST_CONTEXT_TOKEN_ID } from "../features/collate-batch.ts";
import {
  createEvidenceNetwork,
  EVIDENCE_OUTPUTS,
  type EvidenceInput,
  type EvidenceOutput,
} from "../network.ts";
import { predictVectors } from "../predict-vectors.ts";
import {
  CONFIDENCE_FILE,
  CONTEXT_TOKENS_FILE,
  DEFAULT_SETTINGS,
  METHOD,
  NETWORK,
  SESSION_OPTIONS,
  type EvidenceSettings,
} from "../settings.ts";
import { calibrateConfidence } from "./calibrate.ts";
import { collectUsages } from "./collect-usages.ts";
import { readInitialModel } from "./read-initial-model.ts";
import { getTextLength, TableDataset } from "./table-dataset.ts";

export interface EvidenceOptions {
  settings?: EvidenceSettings;
  /** Further tables to train on, so that the weights generalise to tables of other algorithms and sizes. */
  also?: readonly TrainingSet[];
  /** Let the network read and write the table's coordinates. The model is then specific to that table. */
  fit?: boolean;
  /** An evidence model whose weights and settings initialise training. */
  from?: ModelFolder;
  /** Text from which usages of the target words are sampled. */
  corpus?: Corpus;
}

const SCHEDULE = { epochs: 6, batchSize: 64, learningRate: 0.002 };
/** A table-specific model trades inference speed for accuracy. */
const FITTED_CANDIDATE_COUNTS = { kin: 40, definitionWords: 28 };
const MAX_CONTEXT_TOKENS = 300;
const OTHER_TABLES_FRACTION = 0.3;

function findFrequentTokens({ targets, vocabulary }: TableDataset): string[] {
  const tokens = targets.flatMap(({ word, definitions }) =>
    definitions.flatMap((text) => vocabulary.segment(text, word).map(({ key }) => key)),
  );
  return [...countOccurrences(tokens)]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MAX_CONTEXT_TOKENS)
    .map(([token]) => token);
}

/** The weights of an interrupted run of the format 1 network, whose parameters are a subset of this network's. */
async function readFormat1Checkpoint({ checkpoints }: RunOptions): Promise<Weights | undefined> {
  return checkpoints ? (await loadCheckpoint(join(checkpoints, `${NETWORK}.safetensors`)))?.state : undefined;
}

export async function trainEvidence(
  set: TrainingSet,
  run: RunOptions = {},
  {
    settings: requestedSettings = DEFAULT_SETTINGS,
    also = [],
    fit = false,
    from,
    corpus,
  }: EvidenceOptions = {},
): Promise<TrainedModel> {
  if (fit && also.length > 0)
    throw new XinciError(
      "METHOD_OPTION_INVALID",
      "The options `fit` and `also` are mutually exclusive. Omit one.",
    );
  const initial = from && (await readInitialModel(from));
  const settings: EvidenceSettings = {
    usageWords: DEFAULT_SETTINGS.usageWords,
    ...(initial?.settings ?? requestedSettings),
    neighbours: undefined,
    encoder: undefined,
    dimension: undefined,
    ...(fit && { ...FITTED_CANDIDATE_COUNTS, dimension: set.lexicon.dimension }),
  };
  const usages = corpus && (await collectUsages(corpus, set));
  const datasets = [set, ...also].map((tableSet) => new TableDataset(tableSet, settings, usages));
  const [main, ...others] = datasets;
  const contextTokens = initial?.contextTokens ?? findFrequentTokens(main);
  const contextTokenIds = buildContextTokenIndex(contextTokens);
  const network = createEvidenceNetwork(settings, FIRST_CONTEXT_TOKEN_ID + contextTokens.length);

  const weights = await trainStage(
    {
      name: "candidate-weights",
      network,
      weights: (await readFormat1Checkpoint(run)) ?? initial?.weights,
      examples: main.targets,
      getSequenceLength: getTextLength,
      collateBatch(targets, random) {
        if (others.length === 0 || random.next() >= OTHER_TABLES_FRACTION)
          return main.createBatch(targets, contextTokenIds, random);
        const other = others[random.nextInteger(others.length)];
        return other.createBatch(other.sampleTargets(targets.length, random), contextTokenIds, random);
      },
      validate: (predict) =>
        scoreValidation({ ...set, validation: main.validation }, (entries, vocabulary) =>
          predictVectors({ predict, retriever: main.retriever, contextTokenIds }, entries, vocabulary),
        ),
      ...SCHEDULE,
    },
    run,
  );

  const predict = await openOnnx<EvidenceInput, EvidenceOutput>(exportOnnx(network, weights), {
    ...SESSION_OPTIONS,
    outputs: EVIDENCE_OUTPUTS,
  });
  const words = datasets.flatMap(({ targets, lexicon }) =>
    targets.map(({ row }) => lexicon.table.words[row]),
  );
  return {
    method: METHOD,
    settings,
    targets: [...new Set([...(initial?.targets ?? []), ...words])],
    networks: { [NETWORK]: { network, weights } },
    json: {
      [CONTEXT_TOKENS_FILE]: contextTokens,
      [CONFIDENCE_FILE]: await calibrateConfidence({ predict, contextTokenIds }, datasets),
      ...(fit && { [NORMALIZER_FILE]: TableFrame.of(set.lexicon) }),
    },
  };
}
