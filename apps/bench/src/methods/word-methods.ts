import { join } from "node:path";
import type { JobContext } from "@xinci/cell-runner";
import { ModelFolder } from "@xinci/core";
import { Embedder } from "@xinci/embedder";
import { LEFT_UNKNOWN, type WordMethod } from "@xinci/eval-tasks";
import type { VectorTable } from "@xinci/vectors";
import { MODEL_DIRECTORY } from "../jobs/files.ts";
import { openRidgeMethod } from "./ridge.ts";
import { openEncoder, type EncoderRef } from "./sentence-encoders.ts";
import { SHIPPED_MODELS } from "./shipped-models.ts";

/** Identifies a word method in a cell's parameters. Its trained model, if any, is a dependency of the cell. */
export type MethodRef =
  | { kind: "unknown" }
  | { kind: "trained" }
  /** `files` holds the checksums in the model's manifest, so that new weights change the cell's key. */
  | { kind: "shipped"; name: string; version: number; files: Record<string, string> }
  | { kind: "ridge"; encoder: EncoderRef };

/** Opens a saved model through `Embedder`, as `xinci embed` does. */
async function openModel(model: string): Promise<WordMethod> {
  const directory = await ModelFolder.open(model);
  let cached: { table: VectorTable; embedder: Embedder } | undefined;
  return {
    name: directory.manifest.method,
    targets: await directory.targets(),
    async embed(entries, table) {
      if (cached?.table !== table)
        cached = { table, embedder: await Embedder.load({ model, vectors: table }) };
      const { vectors } = await cached.embedder.embed(entries);
      const vectorsByWord = new Map(vectors.map(({ word, vector }) => [word, vector]));
      return entries.map(({ word }) => vectorsByWord.get(word));
    },
  };
}

export async function openMethod(method: MethodRef, needs: JobContext["needs"]): Promise<WordMethod> {
  switch (method.kind) {
    case "unknown":
      return LEFT_UNKNOWN;
    case "trained":
      return openModel(join(needs.model.folder, MODEL_DIRECTORY));
    case "shipped":
      return openModel(SHIPPED_MODELS[method.name]);
    case "ridge":
      return openRidgeMethod(needs.map.folder, await openEncoder(method.encoder, needs));
  }
}
