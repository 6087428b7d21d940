import { aggregatorSchema, DEFAULT_AGGREGATOR } from "@xinci/aggregator";
import type { AggregatorSchedule } from "@xinci/aggregator/train";
import { z } from "zod";

export const METHOD = "cte";
export const NETWORK = "cte";
/** The characters and POS tags that have a learned embedding. */
export const SYMBOLS_FILE = "symbols.json";
export const CHARACTER_ENCODERS = ["bilstm", "cnn", "none"] as const;

const positiveInteger = z.int().positive();

export const settingsSchema = z.object({
  /** "cnn" is CTEc; "none" gives every word the same preliminary embedding. */
  characters: z.enum(CHARACTER_ENCODERS),
  pos: z.boolean(),
  selfAttention: z.boolean(),
  forwardAttention: z.boolean(),
  /** Multiplies μ by the text's length, without which g shrinks as the text grows. */
  scaleByLength: z.boolean(),
  /** The hidden size of one direction of each BiLSTM. */
  units: positiveInteger,
  posWidth: positiveInteger,
  attentionWidth: positiveInteger,
  hidden: positiveInteger,
  dropout: z.number().min(0).lt(1),
  aggregator: aggregatorSchema,
});

export type CteSettings = z.infer<typeof settingsSchema>;

export interface CteSchedule extends AggregatorSchedule {
  /** The number of epochs on usage sentences. `epochs` is the number on definitions. */
  usageEpochs: number;
  /** The aggregator's schedule, if not its default. */
  aggregator?: AggregatorSchedule;
}

export interface CtePreset {
  settings: CteSettings;
  schedule: CteSchedule;
}

const DEFAULT_PRESET: CtePreset = {
  settings: {
    characters: "bilstm",
    pos: true,
    selfAttention: true,
    forwardAttention: true,
    scaleByLength: true,
    units: 200,
    posWidth: 50,
    attentionWidth: 96,
    hidden: 512,
    dropout: 0.3,
    aggregator: DEFAULT_AGGREGATOR,
  },
  schedule: {
    usageEpochs: 3,
    epochs: 10,
    batchSize: 256,
    learningRate: 0.003,
    constantRate: false,
    l2: 1e-7,
  },
};

/** Table I and Section IV-A, which mention no learning-rate schedule, gradient clipping or early stopping. */
const PAPER_SCHEDULE: AggregatorSchedule = {
  epochs: 20,
  batchSize: 256,
  learningRate: 0.001,
  constantRate: true,
  l2: DEFAULT_PRESET.schedule.l2,
  maxGradientNorm: Infinity,
  earlyStopping: false,
};

/** Values that the paper does not give are those of the default preset. */
const PAPER_PRESET: CtePreset = {
  settings: {
    ...DEFAULT_PRESET.settings,
    scaleByLength: false,
    units: 200,
    dropout: 0.5,
    aggregator: { ...DEFAULT_AGGREGATOR, filters: 100, dropout: 0.5, residual: false },
  },
  schedule: { ...PAPER_SCHEDULE, usageEpochs: 20, aggregator: PAPER_SCHEDULE },
};

export const PRESETS = { default: DEFAULT_PRESET, paper: PAPER_PRESET };
