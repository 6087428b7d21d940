import { DEFAULT_AGGREGATOR, type AggregatorSettings } from "@xinci/aggregator";
import { trainAggregator } from "@xinci/aggregator/train";
import {
  createSentenceNetwork,
  DEFAULT_BACKBONE,
  getTokenization,
  loadBert,
  openPooledBert,
  type OnProgress,
  type SentenceEncoder,
} from "@xinci/bert";
import { NORMALIZER_FILE, openOnnx, splitIntoChunks, TableFrame } from "@xinci/core";
import { exportOnnx, type RunOptions, type TrainedModel } from "@xinci/core/train";
import { XinciError } from "@xinci/io";
import type { TrainingSet } from "@xinci/lexicon";
import type { Corpus } from "@xinci/method";
import { fineTune } from "./fine-tuning/fine-tune.ts";
import { listDictionaryPassages, readCorpusPassages } from "./fine-tuning/passages.ts";
import { MAX_SENTENCES, PRESETS, type Preset, type Schedule } from "./fine-tuning/presets.ts";
import { createProjectedEncoder } from "./projection/encoder.ts";
import { SCHEDULE, trainProjection } from "./projection/train.ts";
import {
  METHOD,
  PROJECTION_NETWORK,
  SENTENCE_NETWORK,
  TOKENIZER_FILE,
  type SemtsSettings,
} from "./settings.ts";

export interface SemtsOptions extends Partial<Schedule> {
  /** A directory or a Hugging Face hub id. */
  backbone?: string;
  /** Default: "small". The schedule's other options override it. */
  preset?: Preset;
  /** If false, the backbone is unchanged and mean-pooled: the baseline for SEMTS-BERT. */
  fineTune?: boolean;
  /** Opens the text to fine-tune on. Default: the dictionary's definitions and examples. */
  corpus?(): Corpus;
  aggregator?: AggregatorSettings["kind"];
  onProgress?: OnProgress;
}

const SENTENCES_PER_REPORT = 512;

/** The projection, its validation and the aggregator read the same texts, so each is encoded only once. */
function memoizeEncoder(encoder: SentenceEncoder, onProgress?: OnProgress): SentenceEncoder {
  const cache = new Map<string, Float32Array>();
  return {
    async encode(sentences) {
      const uncached = [...new Set(sentences)]
        .filter((sentence) => !cache.has(sentence))
        .sort((a, b) => b.length - a.length);
      const totalLength = uncached.reduce((sum, { length }) => sum + length, 0);
      let doneLength = 0;
      for (const chunk of splitIntoChunks(uncached, SENTENCES_PER_REPORT)) {
        (await encoder.encode(chunk)).forEach((vector, index) => cache.set(chunk[index], vector));
        onProgress?.(
          "encoding the dictionary (characters)",
          (doneLength += chunk.join("").length),
          totalLength,
        );
      }
      return sentences.map((sentence) => cache.get(sentence)!);
    },
  };
}

/** Fine-tunes a BERT by Final Word Prediction, then fits its projection into the set's table. Pass the result to `saveModel`. */
export async function trainSemts(
  fullSet: TrainingSet,
  options: SemtsOptions = {},
  run: RunOptions = {},
): Promise<TrainedModel & { settings: SemtsSettings }> {
  const {
    backbone: source = DEFAULT_BACKBONE,
    preset = "small",
    fineTune: shouldFineTune = true,
    corpus,
    onProgress,
  } = options;
  const schedule = Object.fromEntries(
    Object.entries(PRESETS[preset]).map(([name, value]) => [name, options[name as keyof Schedule] ?? value]),
  ) as Record<keyof Schedule, number>;
  if (schedule.sentences > MAX_SENTENCES) {
    throw new XinciError(
      "METHOD_OPTION_INVALID",
      `"sentences" must be at most ${MAX_SENTENCES}, found ${schedule.sentences}.`,
      { details: { method: METHOD, option: "sentences", limit: MAX_SENTENCES } },
    );
  }

  const original = await loadBert(source, { layers: schedule.layers, onProgress });
  // A saved model does not record a position offset, and fine-tuning needs the pair segments of BERT.
  if (original.config.positionOffset > 0) {
    throw new XinciError(
      "CHECKPOINT_UNSUPPORTED",
      `${source} is a RoBERTa model. SEMTS-BERT needs a backbone whose model_type is "bert".`,
      { details: { source, field: "model_type" } },
    );
  }
  const passages = corpus ? readCorpusPassages(corpus()) : listDictionaryPassages(fullSet.targets);
  const { bert, score } = shouldFineTune
    ? await fineTune(original, passages, schedule, run)
    : { bert: original, score: undefined };
  const pooling = shouldFineTune ? "attention" : "mean";
  const backbone = {
    tokenizer: bert.tokenizer,
    sentenceEncoder: memoizeEncoder(await openPooledBert(bert, pooling), onProgress),
  };

  // Encoding dominates the run time, so a run with `maxSteps` encodes only as many words as its steps consume.
  const maxWordCount = (run.maxSteps ?? Infinity) * SCHEDULE.batchSize;
  const set = {
    ...fullSet,
    targets: fullSet.targets.slice(0, maxWordCount),
    validation: fullSet.validation.slice(0, maxWordCount),
  };
  const normalizer = TableFrame.of(set.lexicon);
  const projection = await trainProjection({ set, normalizer, backbone }, run);
  const encodeTexts = createProjectedEncoder(
    backbone,
    await openOnnx(exportOnnx(projection.network, projection.weights)),
  );
  const aggregator = { ...DEFAULT_AGGREGATOR, kind: options.aggregator ?? DEFAULT_AGGREGATOR.kind };

  const network = createSentenceNetwork(bert.config, pooling);
  return {
    method: METHOD,
    settings: {
      backbone: source,
      layers: bert.config.layerCount,
      maxTokens: getTokenization(bert).maxTokens,
      aggregator,
      finalWord: score,
    },
    targets: set.targets.map(({ word }) => word),
    networks: {
      [SENTENCE_NETWORK]: { network, weights: bert.weights, int8: true },
      [PROJECTION_NETWORK]: projection,
      ...(await trainAggregator({ set, frame: normalizer, encodeTexts, settings: aggregator }, run)),
    },
    json: { [NORMALIZER_FILE]: normalizer, [TOKENIZER_FILE]: bert.tokenizer.files },
  };
}
