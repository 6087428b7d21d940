export interface Schedule {
  /** The number of the backbone's layers to keep, from the first. */
  layers: number;
  /** The number of lowest layers to freeze. If positive, the embeddings are frozen too. */
  freeze: number;
  /** The number of sentences to sample from the text. */
  sentences: number;
  /** The number of final words to predict in each sentence, from consecutive prefixes. */
  prefixes: number;
  epochs: number;
  /** In sentences. */
  batchSize: number;
  learningRate: number;
  dropout: number;
  /** The limit of the global gradient norm. */
  maxGradientNorm: number;
}

/** The sample is held in memory. The paper's 250 MB of text is fewer sentences than this. */
export const MAX_SENTENCES = 4_000_000;

export const PRESETS = {
  /** Takes minutes on two cores. Dropout is off because its noise exceeds the one-token difference of two prefixes. */
  small: {
    layers: 4,
    freeze: 2,
    sentences: 3200,
    prefixes: 8,
    epochs: 1,
    batchSize: 8,
    learningRate: 2e-4,
    dropout: 0,
    maxGradientNorm: 1,
  },
  /** Section 5.1. */
  paper: {
    layers: Infinity,
    freeze: 0,
    sentences: MAX_SENTENCES,
    prefixes: Infinity,
    epochs: 2,
    batchSize: 2,
    learningRate: 2e-5,
    dropout: 0.1,
    maxGradientNorm: Infinity,
  },
} satisfies Record<string, Schedule>;

export type Preset = keyof typeof PRESETS;
