import { isDeepStrictEqual } from "node:util";
import { createUnsupportedError } from "../errors.ts";
import { readRow, type StoredTensor } from "./sharded-weights.ts";

/** The tensors whose size depends on the vocabulary. */
export interface VocabularyTensors {
  input: StoredTensor;
  /** Stored copies of `input`, such as a tied output layer. */
  tiedCopies: StoredTensor[];
  /** Matrices with their own row for each token, such as an untied output layer. */
  untiedMatrices: StoredTensor[];
  outputBiases: StoredTensor[];
  /** model2vec's weight of each token in the mean. */
  tokenWeights?: StoredTensor;
  /** model2vec's row of `input` for each token, if its vocabulary is quantised. */
  rowMapping?: StoredTensor;
}

const INPUT_NAME = /(^|\.)(word_embeddings|embed_tokens|tok_embeddings|wte|shared|embed_in)\.weight$/;
/** The names that model2vec and sentence-transformers' StaticEmbedding use. */
const STATIC_INPUT_NAME = /^(embeddings|embedding\.weight)$/;
const OUTPUT_LAYER =
  "lm_head|generator_lm_head|decoder|predictions|embed_out|output|output_layer|vocab_projector";
const OUTPUT_WEIGHT_NAME = new RegExp(`(^|\\.)(${OUTPUT_LAYER})\\.weight$`);
const OUTPUT_BIAS_NAME = new RegExp(`(^|\\.)(${OUTPUT_LAYER})\\.bias$|^final_logits_bias$`);
const FLOAT_DTYPES = ["F64", "F32", "F16", "BF16"];
const TIE_CHECK_ROW_COUNT = 16;

function isStaticEmbedding({ name }: StoredTensor): boolean {
  return STATIC_INPUT_NAME.test(name);
}

/** Compares a sample of rows, because config.json often omits tie_word_embeddings, whose default varies by class. */
async function hasEqualRows(a: StoredTensor, b: StoredTensor): Promise<boolean> {
  for (let sample = 0; sample < TIE_CHECK_ROW_COUNT; sample++) {
    const row = Math.floor((sample * a.shape[0]) / TIE_CHECK_ROW_COUNT);
    if (!isDeepStrictEqual(await readRow(a, row), await readRow(b, row))) return false;
  }
  return true;
}

/** True if a setting other than the vocabulary's size has the value `size`, so that an axis of that size is ambiguous. */
function isOtherConfigSize(config: object, size: number): boolean {
  return Object.entries(config).some(([key, value]) =>
    value instanceof Object
      ? isOtherConfigSize(value, size)
      : value === size && /_(size|dim|embeddings)$|^[nd]_/.test(key) && !key.includes("vocab"),
  );
}

export async function findVocabularyTensors(
  source: string,
  tensors: readonly StoredTensor[],
  config: object,
): Promise<VocabularyTensors> {
  const input = tensors.find(
    (tensor) => tensor.shape.length === 2 && (INPUT_NAME.test(tensor.name) || isStaticEmbedding(tensor)),
  );
  if (!input) {
    throw createUnsupportedError(
      source,
      "no tensor is named like a token embedding matrix (word_embeddings, embed_tokens, wte, shared)",
      "Give a complete text model; merge an adapter into its base model first.",
    );
  }
  const found: VocabularyTensors = { input, tiedCopies: [], untiedMatrices: [], outputBiases: [] };
  const [rowCount] = input.shape;
  const requireFloats = ({ name, dtype }: StoredTensor) => {
    if (FLOAT_DTYPES.includes(dtype)) return;
    throw createUnsupportedError(
      source,
      `${name} is quantised (${dtype})`,
      "Extend the unquantised model, then quantise it.",
    );
  };
  // model2vec uses int8 embeddings as they are, without a scale.
  if (!isStaticEmbedding(input) || input.dtype !== "I8") requireFloats(input);

  for (const tensor of tensors) {
    const { name, shape } = tensor;
    if (tensor === input) continue;
    if (isStaticEmbedding(input) && name === "weights") found.tokenWeights = tensor;
    else if (isStaticEmbedding(input) && name === "mapping") found.rowMapping = tensor;
    else if (!shape.includes(rowCount)) continue;
    else if (
      shape.length === 2 &&
      shape[0] === rowCount &&
      (INPUT_NAME.test(name) || OUTPUT_WEIGHT_NAME.test(name))
    ) {
      requireFloats(tensor);
      ((await hasEqualRows(input, tensor)) ? found.tiedCopies : found.untiedMatrices).push(tensor);
    } else if (OUTPUT_BIAS_NAME.test(name)) {
      requireFloats(tensor);
      found.outputBiases.push(tensor);
    } else if (!isOtherConfigSize(config, rowCount)) {
      throw createUnsupportedError(
        source,
        `${name} of shape [${shape.join(", ")}] depends on the vocabulary, but is not a known embedding or output layer`,
        "Save the model without that layer, or choose another model.",
      );
    }
  }
  return found;
}
