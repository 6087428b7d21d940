import { join } from "node:path";
import { bertConfigSchema, loadBert, TOKEN_EMBEDDINGS, type Bert } from "@xinci/bert";
import type { Model } from "../model/open-model.ts";

/** True if `@xinci/bert` can run the model. */
export function isBertModel({ config, weights, tensors }: Model): boolean {
  const hasStandardNames = ["", "bert.", "roberta."].some(
    (prefix) => tensors.input.name === prefix + TOKEN_EMBEDDINGS,
  );
  return hasStandardNames && weights.shards.size === 1 && bertConfigSchema.safeParse(config).success;
}

/** Loads the encoder of a model for which `isBertModel` is true. `openModel` has downloaded its files. */
export function loadEncoder({ files }: Model, layers?: number): Promise<Bert> {
  return loadBert(join(files.directory, files.mainModule), { layers });
}
