import { posix } from "node:path";
import type { Model } from "../model/open-model.ts";
import { INDEX_FILE } from "../model/sharded-weights.ts";

export type FileAction = "copy" | "omit" | "update-onnx" | "update-json" | "update-shard";

/** Serialised weights in any format, with their sidecar files. */
const WEIGHTS_NAME =
  /\.(safetensors|bin|pt|pth|ckpt|h5|msgpack|ot|gguf|npz|tflite|mlmodel|onnx|onnx[._]data|engine)(\.index\.json)?$|^openvino_.*\.xml$/;
/** Files that contain the vocabulary or its size. */
const JSON_NAME = /^(config|tokenizer|tokenizer_config|added_tokens)\.json$/;
/** Other serialisations of a Unigram model. */
const UNIGRAM_NAME = /\.model$|^unigram\.json$/;
/** The exports that transformers.js and Optimum load by default. A repository often has ten more variants. */
const UPDATED_ONNX_NAME = /^model(_quantized)?\.onnx$/;

/** True for a file that becomes stale when a model's vocabulary changes. */
export function dependsOnVocabulary(name: string): boolean {
  const baseName = posix.basename(name);
  return WEIGHTS_NAME.test(baseName) || JSON_NAME.test(baseName) || UNIGRAM_NAME.test(baseName);
}

export function chooseFileAction({ files, weights }: Model, name: string, hasNewPieces: boolean): FileAction {
  const [directory, baseName] = [posix.dirname(name), posix.basename(name)];
  if (weights.shards.has(name)) return "update-shard";
  if (UPDATED_ONNX_NAME.test(baseName)) return "update-onnx";
  if (directory === files.mainModule) {
    const isUsedIndex = baseName === INDEX_FILE && !weights.shards.has(name.replace(/\.index\.json$/, ""));
    if (JSON_NAME.test(baseName) || isUsedIndex) return "update-json";
    if (UNIGRAM_NAME.test(baseName) && !hasNewPieces) return "copy";
  }
  return files.otherModules.includes(directory) || !dependsOnVocabulary(name) ? "copy" : "omit";
}
