import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Random } from "@xinci/core";
import { initialWeights } from "@xinci/core/onnx";
import { encodeSafetensors } from "@xinci/io";
import { bertConfigSchema } from "../config.ts";
import { createStatesNetwork } from "../networks.ts";
import { transposeDenseWeight } from "./transpose.ts";

const SPECIAL_TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"];
/** Noise is added to every weight so that no bias is 0 and no scale is 1, which would hide errors from tests. */
const NOISE_DEVIATION = 0.05;

export interface TinyBertOptions {
  /** The vocabulary consists of the characters of these texts. */
  texts: Iterable<string>;
  layers?: number;
  /** The hidden size, an even number. */
  width?: number;
}

/** Writes a Hugging Face checkpoint with seeded random weights, as a backbone for tests and smoke runs. */
export async function writeTinyBert(
  directory: string,
  { texts, layers = 2, width = 32 }: TinyBertOptions,
): Promise<void> {
  const characters = [...new Set([...texts].join("").replace(/\s/g, ""))].sort();
  const continuations = characters
    .filter((character) => /\w/.test(character))
    .map((character) => `##${character}`);
  const tokens = [...SPECIAL_TOKENS, ...characters, ...continuations];
  const configJson = {
    model_type: "bert",
    vocab_size: tokens.length,
    hidden_size: width,
    num_hidden_layers: layers,
    num_attention_heads: 2,
    intermediate_size: 2 * width,
    max_position_embeddings: 128,
  };
  const weights = initialWeights(createStatesNetwork(bertConfigSchema.parse(configJson)), 1);
  for (const [name, { shape, data }] of weights) {
    const random = new Random("noise", name);
    const noisyData = data.map((value) => value + NOISE_DEVIATION * random.nextNormal());
    weights.set(name, transposeDenseWeight(name, { shape, data: noisyData }));
  }
  const files = {
    "config.json": JSON.stringify(configJson),
    "tokenizer_config.json": JSON.stringify({ do_lower_case: false }),
    "vocab.txt": `${tokens.join("\n")}\n`,
    "model.safetensors": encodeSafetensors(weights, { format: "pt" }),
  };
  await mkdir(directory, { recursive: true });
  for (const [name, content] of Object.entries(files)) await writeFile(join(directory, name), content);
}
