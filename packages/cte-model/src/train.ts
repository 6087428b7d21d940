import { combineLinearly, encodeByTexts } from "@xinci/aggregator";
import { trainAggregator } from "@xinci/aggregator/train";
import { NORMALIZER_FILE, openOnnx, TableFrame, type Predict, type Weights } from "@xinci/core";
import { DEFAULT_SEED, exportOnnx, trainStage, type RunOptions, type TrainedModel } from "@xinci/core/train";
import { scoreValidation, Vocabulary, type TrainingSet } from "@xinci/lexicon";
import { sampleUsages, type Corpus } from "@xinci/method";
import { createTextEncoder } from "./encoder.ts";
import type { CteInput } from "./network.ts";
import { METHOD, NETWORK, PRESETS, SYMBOLS_FILE, type CteSchedule, type CteSettings } from "./settings.ts";
import { createCteStage, readExamples } from "./stage.ts";
import { TokenVocabulary } from "./token-vocabulary.ts";

export { createCteStage, readExamples, type Example } from "./stage.ts";
export { TokenVocabulary } from "./token-vocabulary.ts";

export interface CteOptions {
  preset?: keyof typeof PRESETS;
  /** Overrides of the preset. */
  settings?: Partial<CteSettings>;
  schedule?: Partial<CteSchedule>;
  /** With a corpus, the model is pretrained on sentences that use words of the table. */
  corpus?: Corpus;
}

/** Trains the first stage on usage sentences, then on definitions; then the aggregator. */
export async function trainCte(
  set: TrainingSet,
  run: RunOptions = {},
  options: CteOptions = {},
): Promise<TrainedModel> {
  const preset = PRESETS[options.preset ?? "default"];
  const settings = { ...preset.settings, ...options.settings };
  const {
    usageEpochs,
    epochs,
    aggregator: aggregatorSchedule,
    ...schedule
  } = { ...preset.schedule, ...options.schedule };
  const { lexicon, targets } = set;
  const vocabulary = new Vocabulary(lexicon);

  const usageTargets = options.corpus
    ? await sampleUsages(options.corpus, lexicon, run.seed ?? DEFAULT_SEED)
    : [];
  const [usages, definitions] = [usageTargets, targets].map((words) => readExamples(words, vocabulary));
  const frame = TableFrame.of(lexicon);
  const firstStage = {
    settings,
    symbols: TokenVocabulary.of([...usages, ...definitions].flatMap(({ texts }) => texts)),
    frame,
  };
  const createEncoder = (predict: Predict<CteInput>) => createTextEncoder(predict, firstStage, vocabulary);
  const stage = {
    ...createCteStage(firstStage),
    ...schedule,
    validate: (predict: Predict<CteInput>) =>
      scoreValidation(set, encodeByTexts(createEncoder(predict), combineLinearly, frame)),
  };

  let weights: Weights | undefined;
  if (usages.length > 0)
    weights = await trainStage({ ...stage, name: "usages", examples: usages, epochs: usageEpochs }, run);
  weights = await trainStage({ ...stage, name: "definitions", examples: definitions, epochs, weights }, run);

  const encodeTexts = createEncoder(await openOnnx(exportOnnx(stage.network, weights)));
  const aggregator = await trainAggregator(
    { set, frame, encodeTexts, settings: settings.aggregator, schedule: aggregatorSchedule },
    run,
  );
  return {
    method: METHOD,
    settings,
    targets: [...new Set([...targets, ...usageTargets].map(({ row }) => lexicon.table.words[row]))],
    networks: { [NETWORK]: { network: stage.network, weights }, ...aggregator },
    json: { [SYMBOLS_FILE]: firstStage.symbols.lists, [NORMALIZER_FILE]: frame },
  };
}
