import { constants } from "node:fs";
import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import type { OnProgress } from "@xinci/bert";
import { streamSafetensors, writeChunks, type SafetensorsReader } from "@xinci/io";
import type { Model } from "../model/open-model.ts";
import type { TokenizerExtension } from "../tokenizer/add-terms.ts";
import { chooseFileAction } from "./file-actions.ts";
import { RECORD_FILE } from "./output-directory.ts";
import { getPatchedShape, streamPatchedBytes, type TensorPatch } from "./tensor-patches.ts";
import { updateJsonFile } from "./update-json.ts";
import { updateOnnxFile } from "./update-onnx.ts";

function streamPatchedShard(
  reader: SafetensorsReader,
  patches: readonly TensorPatch[],
): AsyncIterable<Uint8Array> {
  const tensors = [...reader.tensors]
    .sort(([, a], [, b]) => a.byteOffset - b.byteOffset)
    .map(([name, info]) => {
      const patch = patches.find(({ tensor }) => tensor.name === name);
      return patch
        ? { name, dtype: info.dtype, shape: getPatchedShape(patch), chunks: streamPatchedBytes(patch) }
        : { name, ...info, chunks: reader.streamBytes(name) };
    });
  return streamSafetensors(tensors, reader.metadata);
}

/** Writes the extended model into the empty `directory`. Returns the source's files that were omitted as stale. */
export async function writeModel(
  directory: string,
  model: Model,
  { json: tokenizerJson, terms, addedTokens }: TokenizerExtension,
  patches: readonly TensorPatch[],
  onProgress?: OnProgress,
): Promise<string[]> {
  const { files, weights, tokenizer } = model;
  const prepareOutputPath = async (name: string) => {
    await mkdir(dirname(join(directory, name)), { recursive: true });
    return join(directory, name);
  };
  const tokenizerFile = posix.join(files.mainModule, "tokenizer.json");
  await writeFile(await prepareOutputPath(tokenizerFile), JSON.stringify(tokenizerJson));

  const omittedFiles: string[] = [];
  const names = files.names.filter((name) => name !== tokenizerFile && name !== RECORD_FILE);
  for (const [index, name] of names.entries()) {
    const action = chooseFileAction(model, name, terms.length > addedTokens.length);
    const reader = weights.shards.get(name);
    const shardPatches = patches.filter(({ tensor }) => tensor.reader === reader);
    if (action === "omit") {
      omittedFiles.push(name);
    } else if (action === "update-onnx") {
      const bytes = await updateOnnxFile(await files.getPath(name), patches[0]);
      if (bytes) await writeFile(await prepareOutputPath(name), bytes);
      else omittedFiles.push(name);
    } else if (action === "update-json") {
      await writeFile(
        await prepareOutputPath(name),
        await updateJsonFile(await files.getPath(name), patches, addedTokens),
      );
    } else if (reader && shardPatches.length > 0) {
      await writeChunks(await prepareOutputPath(name), streamPatchedShard(reader, shardPatches));
    } else {
      await copyFile(await files.getPath(name), await prepareOutputPath(name), constants.COPYFILE_FICLONE);
    }
    onProgress?.("writing files", index + 1, names.length);
  }

  const tokens = terms.map((term, index) => ({ id: tokenizer.size + index, term }));
  await writeFile(join(directory, RECORD_FILE), `${JSON.stringify({ format: 1, tokens }, undefined, 2)}\n`);
  return omittedFiles;
}
