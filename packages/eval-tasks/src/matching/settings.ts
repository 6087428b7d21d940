import { z } from "zod";
import { trainingShape, widthSchema } from "../parse-settings.ts";

export const MATCHERS = [
  "tf-idf",
  "svm",
  "logistic-regression",
  "mlp",
  "text-cnn",
  "bilstm",
  "dcnn",
  "diin",
  "bimpm",
] as const;

export type MatcherName = (typeof MATCHERS)[number];

/** DIIN and BiMPM compare each token with each of the other sentence, so memory is quadratic in the length. */
export const MAX_LENGTH = 512;

export const matcherSchema = z.object({ matcher: z.enum(MATCHERS), unit: z.enum(["word", "character"]) });

export const settingsSchema = matcherSchema.extend({
  ...trainingShape,
  /** Whether the tokens' vectors stay fixed or are tuned. */
  embeddings: z.enum(["static", "dynamic"]),
  /** Sentences are truncated to this many tokens. */
  maxLength: z.int().min(1).max(MAX_LENGTH),
  /** The hidden size. Each model documents which layer it applies to. */
  hidden: widthSchema,
  /** The number of BiMPM's perspectives per matching function and direction. */
  perspectives: widthSchema,
  /** The layers in each of DIIN's dense blocks, and the channels that each adds. */
  blockLayers: z.int().min(1).max(64),
  growth: widthSchema,
});

export type MatcherSettings = z.infer<typeof settingsSchema>;

export const COMMON_DEFAULTS = {
  epochs: 10,
  batchSize: 64,
  learningRate: 0.003,
  dropout: 0.1,
  maxLength: 64,
  hidden: 100,
  perspectives: 20,
  blockLayers: 8,
  growth: 20,
} satisfies Partial<MatcherSettings>;
