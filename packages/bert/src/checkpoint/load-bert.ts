import type { Weights } from "@xinci/core";
import { getParameterShapes } from "@xinci/core/onnx";
import { XinciError } from "@xinci/io";
import { bertConfigSchema, type BertConfig } from "../config.ts";
import { getLayerIndex } from "../encoder.ts";
import { createStatesNetwork } from "../networks.ts";
import type { BertTokenizer } from "../tokenizer.ts";
import { loadTokenizer } from "./load-tokenizer.ts";
import { DEFAULT_BACKBONE, requireModelFile, type OnProgress } from "./model-files.ts";
import { readJson } from "./read-json.ts";
import { readTensors } from "./read-tensors.ts";
import { transposeDenseWeight } from "./transpose.ts";

export interface Bert {
  config: BertConfig;
  /** The encoder's weights, and those of any pre-training heads in the checkpoint. */
  weights: Weights;
  tokenizer: BertTokenizer;
}

export interface LoadBertOptions {
  /** Load only the first `layers` layers. Default: all. */
  layers?: number;
  onProgress?: OnProgress;
}

/** A stored tensor's name in `Bert.weights`, or undefined if it is not used. Old checkpoints use gamma and beta. */
function mapTensorName(storedName: string, layerCount: number): string | undefined {
  const name = storedName
    .replace(/^(ro)?berta?\./, "")
    .replace(/gamma$/, "weight")
    .replace(/beta$/, "bias");
  const isUsed =
    /^(embeddings|encoder|pooler|cls)\..*(weight|bias)$/.test(name) && !name.includes(".decoder.");
  return isUsed && (getLayerIndex(name) ?? 0) < layerCount ? name : undefined;
}

function findInconsistency({ config, weights, tokenizer }: Bert): string | undefined {
  if (tokenizer.size > config.vocabularySize) {
    return `the tokenizer has ${tokenizer.size} tokens, but vocab_size is ${config.vocabularySize}`;
  }
  for (const [name, expectedShape] of getParameterShapes(createStatesNetwork(config))) {
    const shape = weights.get(name)?.shape.join();
    if (shape !== expectedShape.join()) {
      return `config.json implies shape [${expectedShape.join()}] for ${name}, found ${shape ? `[${shape}]` : "no such tensor"}`;
    }
  }
  return undefined;
}

/** Loads a Hugging Face BERT, RoBERTa or XLM-RoBERTa checkpoint. `source` is a directory or a hub id. */
export async function loadBert(
  source = DEFAULT_BACKBONE,
  { layers = Infinity, onProgress }: LoadBertOptions = {},
): Promise<Bert> {
  const fullConfig = await readJson(await requireModelFile(source, "config.json"), bertConfigSchema);
  const config = { ...fullConfig, layerCount: Math.min(fullConfig.layerCount, layers) };
  const tokenizer = await loadTokenizer(source, onProgress);
  const path = await requireModelFile(source, "model.safetensors", onProgress);
  const weights = await readTensors(path, (name) => mapTensorName(name, config.layerCount));
  for (const [name, array] of weights) weights.set(name, transposeDenseWeight(name, array));

  const bert = { config, weights, tokenizer };
  const inconsistency = findInconsistency(bert);
  if (inconsistency) {
    throw new XinciError(
      "CHECKPOINT_INCONSISTENT",
      `The files of ${source} are inconsistent: ${inconsistency}. Download them again.`,
      { details: { source } },
    );
  }
  return bert;
}
