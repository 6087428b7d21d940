import { AGGREGATOR_KINDS } from "@xinci/aggregator";
import { DEFAULT_BACKBONE } from "@xinci/bert";
import { defineMethod, type MethodDefinition } from "@xinci/method";
import { z } from "zod";
import { MAX_SENTENCES, PRESETS, type Schedule } from "./fine-tuning/presets.ts";
import { loadModel } from "./model.ts";
import { METHOD } from "./settings.ts";

/** An optional override of the presets' `name`, whose description lists the presets' values. */
function describeOverride(schema: z.ZodNumber, name: keyof Schedule, description: string, placeholder = "n") {
  const values = Object.entries(PRESETS).map(
    ([preset, schedule]) => `${preset}: ${schedule[name] === Infinity ? "all" : schedule[name]}`,
  );
  return schema.optional().meta({ description: `${description} (${values.join(", ")})`, placeholder });
}

const formatPercent = (fraction: number) => `${(100 * fraction).toFixed(1)}%`;
const count = z.int().min(1);

const semtsMethod = defineMethod({
  name: METHOD,
  version: 1,
  description: "SEMTS-BERT, a fine-tuned BERT with a projection into the table's space",
  corpusDescription: "text to fine-tune on, one paragraph per line (default: the dictionary's text)",
  options: z.object({
    backbone: z
      .string()
      .default(DEFAULT_BACKBONE)
      .meta({ description: "a BERT checkpoint's directory or Hugging Face hub id", placeholder: "model" }),
    preset: z
      .enum(["small", "paper"])
      .default("small")
      .describe("small suits two cores; paper is the paper's schedule"),
    layers: describeOverride(count, "layers", "keep the backbone's first n layers"),
    freeze: describeOverride(z.int().min(0), "freeze", "freeze the lowest n layers"),
    sentences: describeOverride(
      count.max(MAX_SENTENCES),
      "sentences",
      "fine-tune on a sample of n sentences",
    ),
    prefixes: describeOverride(count, "prefixes", "predict n final words in each sentence"),
    batchSize: describeOverride(count, "batchSize", "sentences per fine-tuning step"),
    learningRate: describeOverride(
      z.number().gt(0).lt(1),
      "learningRate",
      "the peak learning rate of fine-tuning",
      "rate",
    ),
    fineTune: z.boolean().default(true).describe("project the mean-pooled backbone without fine-tuning it"),
    aggregator: z.enum(AGGREGATOR_KINDS).optional(),
  }),
  load: loadModel,
  async train({ set, run, options, openCorpus, onProgress, onMessage, onWarning }) {
    const { trainSemts } = await import("./train.ts");
    if (openCorpus && !options.fineTune) onWarning?.("the corpus has no effect without fine-tuning");
    const model = await trainSemts(set, { ...options, corpus: openCorpus, onProgress }, run);
    const { finalWord } = model.settings;
    if (finalWord) {
      onMessage?.(
        `Final Word Prediction: ${formatPercent(finalWord.accuracy)} of ${finalWord.examples} held-out tokens; ` +
          `the most frequent token is ${formatPercent(finalWord.mostFrequentGuess)}`,
      );
    }
    return model;
  },
});

export const methods: MethodDefinition[] = [semtsMethod];
