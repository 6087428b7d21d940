import type { Algorithm, TableSettings } from "@xinci/baselines/tables";
import type { RunOptions } from "@xinci/core/train";
import type { CteOptions } from "@xinci/cte-model/train";
import type { SplitSizes } from "@xinci/datasets";
import type { ClassifierOptions } from "@xinci/eval-tasks/classification";
import type { MatcherName, MatcherSettings } from "@xinci/eval-tasks/matching";
import type { TaggerSettings } from "@xinci/eval-tasks/tagging";
import type { SourceName } from "./data/data-ref.ts";
import type { MatchingSet } from "./data/data-source.ts";

interface TrainingSettings {
  /** The number of dictionary words to train on (default: all). */
  targetCount?: number;
  /** The fraction of the corpus to train on (default: none). */
  corpusFraction?: number;
  run?: Pick<RunOptions, "epochs" | "maxSteps" | "patience">;
  /** Validated by the method's own schema. */
  options?: object;
}

/** Default settings under `all`, with overrides by name. */
type SettingsByName<Name extends string, Settings> = { all: Settings } & Partial<Record<Name, Settings>>;

/** An omitted size means the full data set, and an omitted setting means the method's default. */
export interface Configuration {
  /** The first paragraph of the report. */
  summary: string;
  source: SourceName;
  seedCount: number;
  /** The fraction of the corpus that the corpus baselines are trained on. */
  corpusFraction: number;
  tables: SettingsByName<Algorithm, Partial<TableSettings>>;
  /** Keyed by the method's name in the registry. */
  training: Record<string, TrainingSettings | undefined> & {
    cte?: TrainingSettings & { options?: CteOptions };
  };
  /** Without a `backbone`, a small one with random weights is created. */
  bert: { backbone?: string; layers: number };
  /** The number of dictionary words that a sentence encoder's ridge map is fitted on. */
  ridgeTargetCount?: number;
  textClassification: { sizes: SplitSizes; settings: ClassifierOptions };
  tagging: {
    pos: "pd1998" | "pd2014";
    sizes: Record<"boson" | "msra" | "pos", SplitSizes>;
    settings: Partial<TaggerSettings>;
  };
  sentences: {
    sizes: Record<"probes" | "xnli" | "thucnews-articles" | "fudan" | "toutiao", SplitSizes>;
    maxSentences: number;
    settings: ClassifierOptions;
  };
  matching: {
    sizes: Record<MatchingSet, SplitSizes>;
    settings: SettingsByName<MatcherName, Partial<MatcherSettings>>;
  };
}

const BERT_BASE = "google-bert/bert-base-chinese";
const FULL_SIZE = {};
const FULL_SIZES = {
  tagging: { boson: FULL_SIZE, msra: FULL_SIZE, pos: FULL_SIZE },
  sentences: {
    probes: FULL_SIZE,
    xnli: FULL_SIZE,
    "thucnews-articles": FULL_SIZE,
    fudan: FULL_SIZE,
    toutiao: FULL_SIZE,
  },
  matching: { bq: FULL_SIZE, lcqmc: FULL_SIZE },
};

const SMOKE: Configuration = {
  summary:
    "NO RESULT. This is the smoke configuration, which runs every experiment with minimal models on synthetic data. Its scores and verdicts are meaningless.",
  source: "generated",
  seedCount: 2,
  corpusFraction: 1,
  tables: { all: { dimension: 16, epochs: 2, minCount: 1, threads: 1 } },
  training: {
    all: { run: { maxSteps: 2 } },
    cte: {
      corpusFraction: 1,
      options: { settings: { units: 8, posWidth: 4, attentionWidth: 8, hidden: 16 } },
    },
    semts: { options: { sentences: 32, freeze: 0 } },
  },
  bert: { layers: 2 },
  textClassification: { sizes: FULL_SIZE, settings: { units: 8, epochs: 1 } },
  tagging: { pos: "pd1998", sizes: FULL_SIZES.tagging, settings: { hidden: 8, epochs: 2 } },
  sentences: { sizes: FULL_SIZES.sentences, maxSentences: 2, settings: { units: 8, epochs: 1 } },
  matching: {
    sizes: FULL_SIZES.matching,
    settings: { all: { hidden: 8, epochs: 1, maxLength: 8, perspectives: 2, blockLayers: 1, growth: 2 } },
  },
};

const DEFAULT: Configuration = {
  summary:
    "This is the default configuration, which uses subsampled real data and small models so that it finishes on two cores. It tests the papers' rankings of methods, not their absolute scores.",
  source: "real",
  seedCount: 3,
  corpusFraction: 1,
  tables: { all: { dimension: 100, epochs: 5, minCount: 8, threads: 1 }, glove: { epochs: 10, window: 5 } },
  training: {
    all: {},
    cte: {
      corpusFraction: 0.05,
      options: { settings: { units: 96, hidden: 384 }, schedule: { usageEpochs: 2, epochs: 6 } },
    },
    semts: { targetCount: 5000 },
    evidence: { run: { epochs: 3 } },
  },
  bert: { backbone: BERT_BASE, layers: 4 },
  ridgeTargetCount: 4000,
  textClassification: { sizes: { train: 1000, dev: 100, test: 800 }, settings: { units: 32, epochs: 3 } },
  tagging: {
    pos: "pd1998",
    sizes: {
      boson: { train: 3000, dev: 150, test: 2000 },
      msra: { train: 3000, dev: 150, test: 2000 },
      pos: { train: 3000, dev: 100, test: 2000 },
    },
    settings: { hidden: 48, epochs: 3, dropout: 0.1, learningRate: 0.02 },
  },
  sentences: {
    sizes: {
      probes: { train: 1200, dev: 200 },
      xnli: { train: 2500, dev: 200, test: 1000 },
      "thucnews-articles": FULL_SIZE,
      fudan: { train: 600, dev: 80, test: 300 },
      toutiao: { train: 1200, dev: 150, test: 500 },
    },
    maxSentences: 3,
    settings: { units: 64 },
  },
  matching: {
    sizes: { bq: { train: 4000, dev: 300, test: 2000 }, lcqmc: { train: 4000, dev: 300, test: 2000 } },
    settings: {
      all: { hidden: 32, epochs: 2, maxLength: 24, perspectives: 4, blockLayers: 2, growth: 8 },
      diin: { maxLength: 16, learningRate: 0.003 },
    },
  },
};

const PAPER: Configuration = {
  summary:
    "This is the paper configuration, which uses the full data sets and the model sizes and schedules that the papers specify.",
  source: "real",
  seedCount: 5,
  corpusFraction: 1,
  tables: { all: { dimension: 300 } },
  training: {
    all: {},
    cte: { corpusFraction: 1, options: { preset: "paper" } },
    ev20: { corpusFraction: 1 },
    alacarte: { corpusFraction: 1 },
    semts: { corpusFraction: 1, options: { preset: "paper" } },
  },
  bert: { backbone: BERT_BASE, layers: 12 },
  textClassification: { sizes: FULL_SIZE, settings: { units: 200, epochs: 20 } },
  tagging: { pos: "pd2014", sizes: FULL_SIZES.tagging, settings: { epochs: 20 } },
  sentences: { sizes: FULL_SIZES.sentences, maxSentences: 64, settings: { epochs: 50 } },
  matching: { sizes: FULL_SIZES.matching, settings: { all: {} } },
};

export const CONFIGURATIONS = { smoke: SMOKE, default: DEFAULT, paper: PAPER };
export type ConfigurationName = keyof typeof CONFIGURATIONS;
