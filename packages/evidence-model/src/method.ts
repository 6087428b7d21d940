import { ModelFolder } from "@xinci/core";
import { defineMethod } from "@xinci/method";
import { MODEL_PATH } from "@xinci/model-zh";
import { z } from "zod";
import { loadModel } from "./encoder.ts";
import { METHOD } from "./settings.ts";

export const evidenceMethod = defineMethod({
  name: METHOD,
  version: 7,
  description: "the default method, whose weights apply to any table",
  corpusDescription: "plain text; the model also learns to use sentences that contain a word",
  options: z
    .object({
      fit: z.boolean().optional().describe("fine-tune the default weights for this table alone"),
      encoder: z
        .boolean()
        .optional()
        .describe("keep the default weights, and train a projection head for a frozen BERT encoder"),
      backbone: z
        .string()
        .optional()
        .meta({ description: "the BERT encoder's directory or hub id", placeholder: "model" }),
      also: z
        .array(z.string())
        .optional()
        .meta({ description: "further tables to train on", placeholder: "table" }),
    })
    .refine(({ fit, also }) => !(fit && also?.length), {
      path: ["also"],
      message: "a model that is fitted to one table cannot also train on others",
    })
    .refine(({ encoder, fit, also }) => !(encoder && (fit || also?.length)), {
      path: ["encoder"],
      message: "the projection head is trained separately, on one table",
    }),
  load: loadModel,
  async train({
    set,
    run,
    openCorpus,
    readTrainingSet,
    onProgress,
    options: { fit, also = [], encoder, backbone },
  }) {
    if (encoder) {
      const { addPretrainedEncoder } = await import("./train/add-pretrained-encoder.ts");
      return addPretrainedEncoder(await ModelFolder.open(MODEL_PATH), set, run, { backbone, onProgress });
    }
    const { trainEvidence } = await import("./train/index.ts");
    const otherSets = [];
    for (const path of also) otherSets.push(await readTrainingSet!(path));
    const from = fit ? await ModelFolder.open(MODEL_PATH) : undefined;
    return trainEvidence(set, run, { also: otherSets, fit, from, corpus: openCorpus?.() });
  },
});
