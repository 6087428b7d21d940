import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { getBytesPerElement } from "@xinci/io";
import { INDEX_FILE } from "../model/sharded-weights.ts";
import type { AddedToken } from "../tokenizer/schema.ts";
import { getPatchedShape, type TensorPatch } from "./tensor-patches.ts";

type JsonObject = Record<string, unknown>;

/** Keeps the text of numbers such as 1.0, which Python distinguishes from 1. */
function parsePreservingNumbers(text: string): JsonObject {
  return JSON.parse(text, (_key: string, value: unknown, context?: { source?: string }) =>
    typeof value === "number" && context!.source !== String(value) ? JSON.rawJSON(context!.source!) : value,
  );
}

/** Updates each setting, at any depth, that equals the old row count and is named like a vocabulary's size. */
function updateVocabularySizes(config: JsonObject, oldRowCount: number, newRowCount: number): void {
  for (const [key, value] of Object.entries(config)) {
    if (value instanceof Object) updateVocabularySizes(value as JsonObject, oldRowCount, newRowCount);
    else if (value === oldRowCount && /vocab_size$|^vocabulary_quantization$/.test(key))
      config[key] = newRowCount;
  }
}

function updateIndexTotals(metadata: JsonObject, patches: readonly TensorPatch[]): void {
  const countElements = (shape: readonly number[]) => shape.reduce((count, size) => count * size, 1);
  for (const patch of patches) {
    const addedCount = countElements(getPatchedShape(patch)) - countElements(patch.tensor.shape);
    if (typeof metadata.total_parameters === "number") metadata.total_parameters += addedCount;
    if (typeof metadata.total_size === "number")
      metadata.total_size += addedCount * getBytesPerElement(patch.tensor.dtype)!;
  }
}

/** The new content of config.json, tokenizer_config.json, added_tokens.json or the shard index at `path`. */
export async function updateJsonFile(
  path: string,
  patches: readonly TensorPatch[],
  addedTokens: readonly AddedToken[],
): Promise<string> {
  const json = parsePreservingNumbers(new TextDecoder().decode(await readFile(path)));
  const name = basename(path);
  const [inputPatch] = patches;
  if (name === "config.json" && inputPatch) {
    updateVocabularySizes(json, inputPatch.tensor.shape[0], getPatchedShape(inputPatch)[0]);
  } else if (name === INDEX_FILE && json.metadata) {
    updateIndexTotals(json.metadata as JsonObject, patches);
  } else if (name === "added_tokens.json") {
    Object.assign(json, Object.fromEntries(addedTokens.map(({ content, id }) => [content, id])));
  } else if (name === "tokenizer_config.json" && json.added_tokens_decoder) {
    Object.assign(
      json.added_tokens_decoder,
      Object.fromEntries(addedTokens.map(({ id, ...fields }) => [id, fields])),
    );
  }
  return `${JSON.stringify(json, undefined, 2)}\n`;
}
