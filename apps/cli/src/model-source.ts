import type { VectorTable } from "@xinci/vectors";
import { createTaskProgressCallback } from "./progress.ts";

/** True if `source` names a Hugging Face or model2vec model, and false if it names a table file. */
export async function isModel(source: string | undefined): Promise<boolean> {
  return source !== undefined && (await import("@xinci/hf-model/source")).isModelSource(source);
}

/** A model's word tokens as a table, or undefined if `source` is not a model. */
export async function readTableIfModel(
  source: string | undefined,
  { limit }: { limit?: number },
): Promise<VectorTable | undefined> {
  if (!(await isModel(source))) return undefined;
  const { readModelTable } = await import("@xinci/hf-model");
  return readModelTable(source!, { limit, onProgress: createTaskProgressCallback() });
}
