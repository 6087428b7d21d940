import type { OnProgress } from "@xinci/bert";
import { splitIntoChunks } from "@xinci/core";
import { VectorTable } from "@xinci/vectors";
import { openModel, type Model } from "./model/open-model.ts";

export interface ReadModelOptions {
  /** Read only the first `limit` words, in token id order. */
  limit?: number;
  onProgress?: OnProgress;
}

export interface ModelDescription {
  /** config.json's `model_type`. */
  modelType: string;
  tokenizerType: string;
  tokenCount: number;
  /** The rows of the embedding matrix, which exceed `tokenCount` if it is padded. */
  rowCount: number;
  dimension: number;
  dtype: string;
  shardCount: number;
  outputLayer: "tied" | "untied" | "none";
}

const CONCURRENT_READS = 256;

/** The embeddings of the tokens `ids`, as the rows of one matrix. */
export async function readEmbeddings(model: Model, ids: readonly number[]): Promise<Float32Array> {
  const values = new Float32Array(ids.length * model.dimension);
  for (const rows of splitIntoChunks([...ids.keys()], CONCURRENT_READS)) {
    await Promise.all(
      rows.map(async (row) => values.set(await model.readEmbedding(ids[row]), row * model.dimension)),
    );
  }
  return values;
}

/** The input embeddings of a model's word tokens as a table. `source` is a directory or a hub id. */
export async function readModelTable(
  source: string,
  { limit, onProgress }: ReadModelOptions = {},
): Promise<VectorTable> {
  await using model = await openModel(source, onProgress);
  const entries = [...model.tokenizer.listWords()].slice(0, limit);
  const values = await readEmbeddings(
    model,
    entries.map(([, id]) => id),
  );
  return VectorTable.from(
    entries.map(([word]) => word),
    values,
    model.dimension,
  );
}

export async function describeModel(
  source: string,
  { onProgress }: Pick<ReadModelOptions, "onProgress"> = {},
): Promise<ModelDescription> {
  await using model = await openModel(source, onProgress);
  const { config, tokenizer, tensors } = model;
  const predictsTokens = config.architectures?.some((name) =>
    /LM(Head)?(Model)?$|ConditionalGeneration$|PreTraining$/.test(name),
  );
  return {
    modelType: config.model_type ?? "unknown",
    tokenizerType: tokenizer.type,
    tokenCount: tokenizer.size,
    rowCount: tensors.input.shape[0],
    dimension: model.dimension,
    dtype: tensors.input.dtype,
    shardCount: model.weights.shards.size,
    outputLayer: tensors.untiedMatrices.length > 0 ? "untied" : predictsTokens ? "tied" : "none",
  };
}
