import type { ModelFolder, Weights } from "@xinci/core";
import { XinciError } from "@xinci/io";
import { z } from "zod";
import { CONTEXT_TOKENS_FILE, METHOD, NETWORK, settingsSchema, type EvidenceSettings } from "../settings.ts";

interface InitialModel {
  settings: EvidenceSettings;
  contextTokens: string[];
  weights: Weights;
  targets: string[];
}

/** Reads the general evidence model from which training starts. */
export async function readInitialModel(model: ModelFolder): Promise<InitialModel> {
  const { method } = model.manifest;
  const settings = method === METHOD ? model.settings(settingsSchema) : undefined;
  if (!settings || settings.dimension) {
    const kind = settings ? "is specific to one table" : `has the method "${method}"`;
    throw new XinciError(
      "INITIAL_MODEL_UNSUPPORTED",
      `The model ${model.path} ${kind}. Start from an evidence model that applies to any table.`,
      { details: { file: model.path } },
    );
  }
  const contextTokens = await model.json(CONTEXT_TOKENS_FILE, z.array(z.string()));
  return { settings, contextTokens, weights: await model.weights(NETWORK), targets: await model.targets() };
}
