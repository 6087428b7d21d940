import type { ModelFolder } from "@xinci/core";
import type { RunOptions, TrainedModel } from "@xinci/core/train";
import type { TrainingSet } from "@xinci/lexicon";
import { z } from "zod";
import { FIRST_CONTEXT_TOKEN_ID } from "../features/collate-batch.ts";
import { createEvidenceNetwork } from "../network.ts";
import type { BackboneOptions } from "../pretrained/projection-head.ts";
import { CONFIDENCE_FILE, CONTEXT_TOKENS_FILE, METHOD, NETWORK } from "../settings.ts";
import { readInitialModel } from "./read-initial-model.ts";
import { trainProjectionHead } from "./train-projection-head.ts";

/** Returns the format 2 model `base`, unchanged, together with a projection head that is trained on `set`. */
export async function addPretrainedEncoder(
  base: ModelFolder,
  set: TrainingSet,
  run: RunOptions,
  options: BackboneOptions,
): Promise<TrainedModel> {
  const { settings, contextTokens, weights, targets } = await readInitialModel(base);
  const network = createEvidenceNetwork(settings, FIRST_CONTEXT_TOKEN_ID + contextTokens.length);
  const coefficients = await base.json(CONFIDENCE_FILE, z.array(z.number()));
  const head = await trainProjectionHead(set, run, options);
  return {
    method: METHOD,
    settings: { ...settings, encoder: head.settings },
    targets: [...new Set([...targets, ...head.targets])],
    networks: { [NETWORK]: { network, weights }, ...head.networks },
    json: { [CONTEXT_TOKENS_FILE]: contextTokens, [CONFIDENCE_FILE]: coefficients, ...head.json },
    files: head.files,
  };
}
