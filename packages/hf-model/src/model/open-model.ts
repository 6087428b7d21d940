import { readJson, type OnProgress } from "@xinci/bert";
import { z } from "zod";
import { createUnsupportedError } from "../errors.ts";
import { resolveModelSource } from "../source.ts";
import { loadModelTokenizer } from "../tokenizer/load-model-tokenizer.ts";
import type { ModelTokenizer } from "../tokenizer/model-tokenizer.ts";
import { openModelFiles, type ModelFiles } from "./model-files.ts";
import { openWeights, readRow, readValues, type ShardedWeights } from "./sharded-weights.ts";
import { findVocabularyTensors, type VocabularyTensors } from "./vocabulary-tensors.ts";

const configSchema = z.looseObject({
  model_type: z.string().optional(),
  architectures: z.array(z.string()).nullish(),
});

/** A model whose weights stay on disk. */
export interface Model extends AsyncDisposable {
  files: ModelFiles;
  config: z.infer<typeof configSchema>;
  tokenizer: ModelTokenizer;
  weights: ShardedWeights;
  tensors: VocabularyTensors;
  dimension: number;
  /** The row of `tensors.input` that a token uses. */
  getRowIndex(tokenId: number): number;
  readEmbedding(tokenId: number): Promise<Float32Array>;
}

export async function openModel(source: string, onProgress?: OnProgress): Promise<Model> {
  await using resources = new AsyncDisposableStack();
  const files = await openModelFiles(resolveModelSource(source), onProgress);
  const configFile = files.findMainFile("config.json");
  const config = configFile ? await readJson(await files.getPath(configFile), configSchema) : {};
  // The tokenizer is checked first, because the weights may be a long download.
  const tokenizer = await loadModelTokenizer(files);
  const weights = await openWeights(files, resources);
  const tensors = await findVocabularyTensors(files.source, weights.tensors, config);

  const rowMapping = tensors.rowMapping && (await readValues(tensors.rowMapping));
  const [rowCount, dimension] = tensors.input.shape;
  if (tokenizer.size > (rowMapping?.length ?? rowCount)) {
    throw createUnsupportedError(
      files.source,
      `its tokenizer has ${tokenizer.size} tokens, but ${tensors.input.name} has ${rowCount} rows`,
      "Call resize_token_embeddings in transformers and save the model again.",
    );
  }
  const getRowIndex = (tokenId: number) => rowMapping?.[tokenId] ?? tokenId;
  const openFiles = resources.move();
  return {
    files,
    config,
    tokenizer,
    weights,
    tensors,
    dimension,
    getRowIndex,
    readEmbedding: (tokenId) => readRow(tensors.input, getRowIndex(tokenId)),
    [Symbol.asyncDispose]: () => openFiles.disposeAsync(),
  };
}
