import { aggregatorSchema } from "@xinci/aggregator";
import { z } from "zod";

export const METHOD = "semts";
export const SENTENCE_NETWORK = "sentence";
export const PROJECTION_NETWORK = "coupling";
export const TOKENIZER_FILE = "tokenizer.json";

const finalWordSchema = z.object({
  examples: z.int(),
  accuracy: z.number(),
  /** The accuracy of always predicting the most frequent token of the examples. */
  mostFrequentGuess: z.number(),
});

export const settingsSchema = z.object({
  backbone: z.string(),
  layers: z.int().positive(),
  maxTokens: z.int().min(3),
  aggregator: aggregatorSchema,
  /** Final Word Prediction on held-out sentences; absent if the backbone was not fine-tuned. */
  finalWord: finalWordSchema.optional(),
});

export type FinalWordScore = z.infer<typeof finalWordSchema>;
export type SemtsSettings = z.infer<typeof settingsSchema>;
