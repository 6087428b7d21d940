import { readFile } from "node:fs/promises";
import { createIntArray, openOnnx, padSequences, unstackRows } from "@xinci/core";
import { XinciError } from "@xinci/io";
import { computeMeanVector } from "@xinci/lexicon";
import {
  createBatchingEncoder,
  loadTokenizer,
  DEFAULT_MAX_TOKENS,
  requireModelFile,
  type OnProgress,
  type SentenceEncoder,
} from "@xinci/bert";

export interface OnnxEncoderOptions {
  /** The model's path in its directory. Default: onnx/model.onnx. */
  file?: string;
  /** The pooling that the model card specifies. Default: "mean". */
  pooling?: "cls" | "mean";
  maxTokens?: number;
  onProgress?: OnProgress;
}

/** A pretrained sentence encoder as Optimum exports it for transformers.js. `source` is a directory or a hub id. */
export async function onnxEncoder(
  source: string,
  {
    file = "onnx/model.onnx",
    pooling = "mean",
    maxTokens = DEFAULT_MAX_TOKENS,
    onProgress,
  }: OnnxEncoderOptions = {},
): Promise<SentenceEncoder> {
  const tokenizer = await loadTokenizer(source, onProgress);
  const path = await requireModelFile(source, file, onProgress);
  const predict = await openOnnx(await readFile(path)).catch((cause: Error) => {
    throw new XinciError(
      "ONNX_ENCODER_INVALID",
      `${path} is not an ONNX model in one file: ${cause.message}`,
      { details: { file: path }, cause },
    );
  });
  return createBatchingEncoder({ tokenizer, maxTokens }, async (batch) => {
    const { ids, mask } = padSequences(batch.map((sequence) => sequence.ids));
    const output = await predict({
      input_ids: ids,
      attention_mask: { shape: ids.shape, data: Int32Array.from(mask.data) },
      token_type_ids: createIntArray(...ids.shape),
    });
    if (output.shape.length !== 3) {
      throw new XinciError(
        "ONNX_ENCODER_INVALID",
        `The first output of ${path} has shape [${output.shape.join()}], expected [batch, length, hiddenSize]. Export the model for feature extraction.`,
        { details: { file: path } },
      );
    }
    return unstackRows(output).map((data, row) =>
      computeMeanVector(
        unstackRows({ shape: output.shape.slice(1), data }).slice(
          0,
          pooling === "cls" ? 1 : batch[row].ids.length,
        ),
      ),
    );
  });
}
