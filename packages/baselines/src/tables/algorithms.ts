import type { EncodedCorpus } from "./corpus/encode-corpus.ts";
import { buildBigramFeatures } from "./features/bigrams.ts";
import { NO_FEATURES, type Features } from "./features/features.ts";
import {
  buildCharacterAndRadicalFeatures,
  buildCharacterNgramFeatures,
  buildStrokeNgramFeatures,
} from "./features/subwords.ts";
import type { Architecture } from "./training/kernel.ts";

export const ALGORITHMS = ["skip-gram", "cbow", "fasttext", "jwe", "cw2vec", "sent2vec", "glove"] as const;
export type Algorithm = (typeof ALGORITHMS)[number];

export interface AlgorithmConfig {
  architecture: Architecture;
  buildFeatures: (corpus: EncodedCorpus) => Features;
  /** The table's vector: a word's own rows, or the mean of the rows in its list of features. */
  vector: "input" | "output" | "input + output" | "mean of features";
  defaults: { rate: number; window?: number; negatives?: number; epochs?: number };
}

const buildNoFeatures = () => NO_FEATURES;

export const ALGORITHM_CONFIGS: Record<Algorithm, AlgorithmConfig> = {
  "skip-gram": {
    architecture: "skipGram",
    buildFeatures: buildNoFeatures,
    vector: "input",
    defaults: { rate: 0.025 },
  },
  cbow: { architecture: "cbow", buildFeatures: buildNoFeatures, vector: "input", defaults: { rate: 0.05 } },
  fasttext: {
    architecture: "skipGram",
    buildFeatures: buildCharacterNgramFeatures,
    vector: "mean of features",
    defaults: { rate: 0.05 },
  },
  jwe: {
    architecture: "cbow",
    buildFeatures: buildCharacterAndRadicalFeatures,
    vector: "input",
    defaults: { rate: 0.025, negatives: 10 },
  },
  cw2vec: {
    architecture: "skipGram",
    buildFeatures: buildStrokeNgramFeatures,
    vector: "output",
    defaults: { rate: 0.025 },
  },
  sent2vec: {
    architecture: "sent2vec",
    buildFeatures: buildBigramFeatures,
    vector: "input",
    defaults: { rate: 0.2, negatives: 10 },
  },
  glove: {
    architecture: "glove",
    buildFeatures: buildNoFeatures,
    vector: "input + output",
    defaults: { rate: 0.05, window: 10, epochs: 15 },
  },
};
