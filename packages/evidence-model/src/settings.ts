import { z } from "zod";

export const METHOD = "evidence";
export const NETWORK = "evidence";
/** The most frequent tokens of the training definitions, such as 比喻 and 一种. Each has a learned embedding. */
export const CONTEXT_TOKENS_FILE = "cues.json";
/** The linear regression from the network's pooled state to the expected overlap@10. */
export const CONFIDENCE_FILE = "confidence.json";

/** With a pretrained encoder: words of the training table and their vectors, from which it is mapped to other tables. */
export const ANCHOR_WORDS_FILE = "anchors.json";
export const ANCHOR_VECTORS_FILE = "anchors.safetensors";

/** The networks are too small to gain from intra-op threads. */
export const SESSION_OPTIONS = { threads: 1 };

const size = z.int().positive();

const encoderSchema = z.object({
  /** A hub id or a directory. */
  backbone: z.string(),
  layers: size,
});

export type EncoderSettings = z.infer<typeof encoderSchema>;

/** The keys are those of a model's manifest. */
export const settingsSchema = z.object({
  /** The hidden size. */
  width: size,
  layers: size,
  heads: size,
  /** The maximum number of candidates from the definitions. */
  definitionWords: size,
  /** The maximum number of candidates from the usages. Format 1 counts these under `definitionWords`. */
  usageWords: size.optional(),
  /** The maximum number of table words inside the headword. */
  substrings: size,
  /** The maximum number of lexical neighbours: similar words that share a character with the headword. */
  kin: size,
  /** Format 1 only: the number of nearest neighbours that the refiner reads. */
  neighbours: z.int().min(10).optional(),
  /** The table's dimension, in a table-specific model. */
  dimension: size.optional(),
  /** A frozen pretrained encoder, whose prediction is added to the network's. */
  encoder: encoderSchema.optional(),
});

export type EvidenceSettings = z.infer<typeof settingsSchema>;

export const DEFAULT_SETTINGS: EvidenceSettings = {
  width: 64,
  layers: 3,
  heads: 4,
  definitionWords: 24,
  usageWords: 12,
  substrings: 8,
  kin: 24,
};
