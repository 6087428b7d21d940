import { TableFrame, type ModelFolder } from "@xinci/core";
import { XinciError } from "@xinci/io";
import type { Encoder } from "@xinci/lexicon";
import type { BindEncoder } from "@xinci/method";
import { z } from "zod";
import { createAlacarteEncoder } from "./alacarte.ts";
import { createEstimatorEncoder } from "./ev20.ts";
import { MEAN_ENCODERS } from "./means.ts";
import { createMimicEncoder } from "./mimic17.ts";
import { indexTokens } from "./token-vocabulary.ts";

export const NETWORK = "network";
export const TOKENS_FILE = "symbols.json";

const tokensSchema = z.array(z.string()).transform(indexTokens);

const ENCODER_LOADERS = {
  alacarte: async (model, normalizer) => createAlacarteEncoder(await model.network(NETWORK), normalizer),
  mimic17: async (model, normalizer) =>
    createMimicEncoder(await model.network(NETWORK), await model.json(TOKENS_FILE, tokensSchema), normalizer),
  ev20: async (model, normalizer) =>
    createEstimatorEncoder(
      await model.network(NETWORK),
      await model.json(TOKENS_FILE, z.object({ clues: tokensSchema, subwords: tokensSchema })),
      normalizer,
    ),
} satisfies Record<string, (model: ModelFolder, normalizer: TableFrame) => Promise<Encoder>>;

/** Loads a saved baseline. A trained one accepts only the table on which it was trained. */
export async function loadModel(model: ModelFolder): Promise<BindEncoder> {
  const { method } = model.manifest;
  if (method in MEAN_ENCODERS) return () => MEAN_ENCODERS[method as keyof typeof MEAN_ENCODERS];
  if (!(method in ENCODER_LOADERS)) {
    throw new XinciError(
      "MODEL_METHOD_MISMATCH",
      `${model.path} holds a model of the method "${method}", which is not a baseline.`,
      { details: { directory: model.path, method } },
    );
  }
  const normalizer = await TableFrame.read(model);
  const encode = await ENCODER_LOADERS[method as keyof typeof ENCODER_LOADERS](model, normalizer);
  return (lexicon) => {
    normalizer.check(lexicon, model);
    return encode;
  };
}
