import { existsSync, readdirSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { checkDirectoryWritable, encodeSafetensors, writeDirectoryAtomically, XinciError } from "@xinci/io";
import {
  computeChecksum,
  MANIFEST_FILE,
  ModelFolder,
  TARGETS_FILE,
  type Manifest,
} from "../model-directory.ts";
import { exportOnnx } from "../onnx/export.ts";
import { mapValues, type AnyNetwork, type Weights } from "../ops.ts";

export interface TrainedModel {
  method: string;
  settings: unknown;
  /** The words whose vectors the model was trained to predict. */
  targets: readonly string[];
  /** With `int8`, a network is also exported quantised, under the name NAME.int8. */
  networks: Record<string, { network: AnyNetwork; weights: Weights; int8?: boolean }>;
  /** Additional JSON files, by file name. */
  json?: Record<string, unknown>;
  /** Additional binary files, by file name. */
  files?: Record<string, Uint8Array>;
  /** 2 if releases that read only format 1 would misread `settings`. Named outputs and `files` imply it. */
  format?: 1 | 2;
}

/** Lists the files of the model at `path`. Throws if `path` exists and is neither a model nor an empty directory. */
async function listReplaceableFiles(path: string): Promise<string[]> {
  if (!existsSync(path) || (statSync(path).isDirectory() && readdirSync(path).length === 0)) return [];
  try {
    return Object.keys((await ModelFolder.open(path)).manifest.files);
  } catch (cause) {
    throw new XinciError(
      "MODEL_PATH_OCCUPIED",
      `${path} exists and is not a model that can be replaced. Give a new or empty directory.`,
      { details: { file: path }, cause },
    );
  }
}

/** Throws the error that `saveModel` would throw for `path`, so that a caller can fail before training. */
export async function checkModelPath(path: string): Promise<void> {
  await listReplaceableFiles(path);
  checkDirectoryWritable(path);
}

function serializeModel(model: TrainedModel): Record<string, Uint8Array | string> {
  const { method, settings, targets, networks } = model;
  const files = {
    ...mapValues({ ...model.json, [TARGETS_FILE]: targets }, (content) => JSON.stringify(content)),
    ...model.files,
  } as Record<string, Uint8Array | string>;
  for (const [name, { network, weights, int8 }] of Object.entries(networks)) {
    files[`${name}.onnx`] = exportOnnx(network, weights);
    if (int8) files[`${name}.int8.onnx`] = exportOnnx(network, weights, "int8");
    files[`${name}.safetensors`] = encodeSafetensors(weights);
  }
  const requiresFormat2 = model.files || Object.values(networks).some(({ network }) => network.outputs);
  const format = requiresFormat2 ? 2 : (model.format ?? 1);
  const manifest: Manifest = { format, method, settings, files: mapValues(files, computeChecksum) };
  return { ...files, [MANIFEST_FILE]: `${JSON.stringify(manifest, null, 2)}\n` };
}

/** Replaces the model at `path` atomically, keeping modes, owners and any files that its manifest does not list. */
export async function saveModel(path: string, model: TrainedModel): Promise<void> {
  const files = serializeModel(model);
  const previousFiles = await listReplaceableFiles(path);
  await writeDirectoryAtomically(
    path,
    async (directory) => {
      for (const [name, content] of Object.entries(files)) await writeFile(join(directory, name), content);
    },
    { isObsolete: (name) => previousFiles.includes(name) },
  );
}
