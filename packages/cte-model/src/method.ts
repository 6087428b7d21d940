import { AGGREGATOR_KINDS } from "@xinci/aggregator";
import { defineMethod } from "@xinci/method";
import { z } from "zod";
import { loadModel } from "./encoder.ts";
import { CHARACTER_ENCODERS, METHOD, PRESETS, type CteSchedule, type CteSettings } from "./settings.ts";

export const cteMethod = defineMethod({
  name: METHOD,
  version: 1,
  description: "CTE, a BiLSTM with two attention layers, for one table",
  corpusDescription: "plain text; the model first trains on sentences that use the table's words",
  options: z.object({
    preset: z.enum(["default", "paper"]).default("default").describe("paper: the settings of its Table I"),
    characters: z
      .enum(CHARACTER_ENCODERS)
      .default("bilstm")
      .describe("the encoder of the word's characters; cnn is CTEc"),
    pos: z.boolean().default(true).describe("omit the POS embeddings"),
    selfAttention: z.boolean().default(true).describe("omit the self-attention layer"),
    forwardAttention: z.boolean().default(true).describe("omit the forward attention layer"),
    aggregator: z
      .enum(AGGREGATOR_KINDS)
      .default("cnn")
      .describe("how several texts are combined; linear is l-CTE"),
    /** Overrides of the preset and of the options above. */
    settings: z.custom<Partial<CteSettings>>().optional(),
    schedule: z.custom<Partial<CteSchedule>>().optional(),
  }),
  load: loadModel,
  async train({
    set,
    run,
    openCorpus,
    onWarning,
    options: { preset, aggregator: kind, settings, schedule, ...layers },
  }) {
    if (preset === "paper" && !openCorpus) onWarning?.("the paper pretrains on a corpus, and none was given");
    const { trainCte } = await import("./train.ts");
    const aggregator = { ...PRESETS[preset].settings.aggregator, kind };
    return trainCte(set, run, {
      preset,
      settings: { ...layers, aggregator, ...settings },
      schedule,
      corpus: openCorpus?.(),
    });
  },
});
