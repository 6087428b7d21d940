import { openOnnx, unstackRows, type ExportPrecision, type FloatArray, type Predict } from "@xinci/core";
import { exportOnnx } from "@xinci/core/onnx";
import { collatePadded, mapInTokenBatches, type BertInput, type TokenSequence } from "./batch.ts";
import type { Bert } from "./checkpoint/load-bert.ts";
import type { BertConfig } from "./config.ts";
import { createSentenceNetwork, createStatesNetwork } from "./networks.ts";
import type { Pooling } from "./pooling.ts";
import type { BertTokenizer } from "./tokenizer.ts";

export interface SentenceEncoder {
  encode(sentences: readonly string[]): Promise<Float32Array[]>;
}

/** The default sequence length, including [CLS] and [SEP]. Longer texts are truncated. */
export const DEFAULT_MAX_TOKENS = 128;
export const DEFAULT_PRECISION: ExportPrecision = "int8";

export interface BertEncoderOptions {
  /** Default: "int8". */
  precision?: ExportPrecision;
  /** Default: 128. Capped at `config.maxPositions`. */
  maxTokens?: number;
}

export interface Tokenization<Tokenizer = BertTokenizer> {
  tokenizer: Tokenizer;
  maxTokens: number;
}

export function getTokenization({ config, tokenizer }: Bert, maxTokens = DEFAULT_MAX_TOKENS): Tokenization {
  return { tokenizer, maxTokens: Math.min(maxTokens, config.maxPositions) };
}

/** An encoder that tokenizes each distinct sentence once and passes batches of similar length to `encodeBatch`. */
export function createBatchingEncoder(
  { tokenizer, maxTokens }: Tokenization<Pick<BertTokenizer, "encode">>,
  encodeBatch: (batch: TokenSequence[]) => Promise<Float32Array[]>,
): SentenceEncoder {
  return {
    async encode(sentences) {
      const distinctSentences = [...new Set(sentences)];
      const vectors = await mapInTokenBatches(
        distinctSentences.map((sentence) => ({ ids: tokenizer.encode(sentence, maxTokens) })),
        encodeBatch,
      );
      const vectorBySentence = new Map(
        distinctSentences.map((sentence, index) => [sentence, vectors[index]]),
      );
      return sentences.map((sentence) => vectorBySentence.get(sentence)!.slice());
    },
  };
}

/** Wraps an exported `createSentenceNetwork`. Without `config`, the input layout is BERT's. */
export function createSentenceEncoder(
  predict: Predict<BertInput>,
  tokenization: Tokenization,
  config?: BertConfig,
): SentenceEncoder {
  return createBatchingEncoder(tokenization, async (batch) =>
    unstackRows(await predict(collatePadded(batch, config))),
  );
}

/** Pools the last hidden state on ONNX Runtime. The "attention" pooling needs fine-tuned weights. */
export async function openPooledBert(
  bert: Bert,
  pooling: Pooling,
  { precision = DEFAULT_PRECISION, maxTokens }: BertEncoderOptions = {},
): Promise<SentenceEncoder> {
  const model = exportOnnx(createSentenceNetwork(bert.config, pooling), bert.weights, precision);
  return createSentenceEncoder(await openOnnx(model), getTokenization(bert, maxTokens), bert.config);
}

/** Calls `poolStates` with all hidden states of each sentence, as [tokens, layerCount + 1, hiddenSize]. */
export async function openBertStates(
  bert: Bert,
  poolStates: (states: FloatArray) => Float32Array,
  { precision = DEFAULT_PRECISION, maxTokens }: BertEncoderOptions = {},
): Promise<SentenceEncoder> {
  const { config } = bert;
  const predict = await openOnnx(exportOnnx(createStatesNetwork(config), bert.weights, precision));
  const stateCount = config.layerCount + 1;
  return createBatchingEncoder(getTokenization(bert, maxTokens), async (batch) =>
    unstackRows(await predict(collatePadded(batch, config))).map((paddedStates, row) => {
      const tokenCount = batch[row].ids.length;
      return poolStates({
        shape: [tokenCount, stateCount, config.hiddenSize],
        data: paddedStates.subarray(0, tokenCount * stateCount * config.hiddenSize),
      });
    }),
  );
}
