import { readJson } from "@xinci/bert";
import { SafetensorsReader, XinciError, type TensorInfo } from "@xinci/io";
import { z } from "zod";
import { createUnsupportedError } from "../errors.ts";
import type { ModelFiles } from "./model-files.ts";

const WEIGHTS_FILE = "model.safetensors";
export const INDEX_FILE = "model.safetensors.index.json";

const indexSchema = z.object({ weight_map: z.record(z.string(), z.string()) });

export interface StoredTensor extends TensorInfo {
  name: string;
  reader: SafetensorsReader;
}

export interface ShardedWeights {
  /** By file name. A model without an index has one shard. */
  shards: Map<string, SafetensorsReader>;
  tensors: StoredTensor[];
}

async function listShards(files: ModelFiles): Promise<string[]> {
  const [singleFile, indexFile] = [WEIGHTS_FILE, INDEX_FILE].map(files.findMainFile);
  if (singleFile) return [singleFile];
  if (!indexFile) {
    throw createUnsupportedError(
      files.source,
      `it has neither ${WEIGHTS_FILE} nor ${INDEX_FILE}`,
      "Give a model's directory. For weights in another format, load them in transformers and call save_pretrained.",
    );
  }
  const { weight_map } = await readJson(await files.getPath(indexFile), indexSchema);
  return [...new Set(Object.values(weight_map))].map((shard) => {
    const name = files.findMainFile(shard);
    if (name) return name;
    throw new XinciError(
      "CHECKPOINT_FILE_MISSING",
      `${files.source} has no ${shard}, which ${INDEX_FILE} lists. Download the model again.`,
      { details: { source: files.source, file: shard } },
    );
  });
}

/** Reads the header of each shard. `resources` takes ownership of the open files. */
export async function openWeights(
  files: ModelFiles,
  resources: AsyncDisposableStack,
): Promise<ShardedWeights> {
  const shards = new Map<string, SafetensorsReader>();
  for (const name of await listShards(files)) {
    shards.set(name, resources.use(await SafetensorsReader.open(await files.getPath(name))));
  }
  const tensors = [...shards.values()].flatMap((reader) =>
    [...reader.tensors].map(([name, info]) => ({ ...info, name, reader })),
  );
  return { shards, tensors };
}

export async function readRow({ name, reader }: StoredTensor, row: number): Promise<Float32Array> {
  return (await reader.readFloats(name, { startRow: row, endRow: row + 1 })).data;
}

export async function readValues({ name, reader }: StoredTensor): Promise<Float32Array> {
  return (await reader.readFloats(name)).data;
}
