import { createFloatArray, openOnnx, unstackRows, type Arrays, type Network } from "@xinci/core";
import { exportOnnx } from "@xinci/core/onnx";
import {
  collatePadded,
  mapInTokenBatches,
  PADDED_INPUTS,
  type BertInput,
  type TokenSequence,
} from "./batch.ts";
import type { Bert } from "./checkpoint/load-bert.ts";
import type { BertConfig } from "./config.ts";
import { encodeTokenEmbeddings, TOKEN_EMBEDDINGS } from "./encoder.ts";
import { DEFAULT_PRECISION, getTokenization, type BertEncoderOptions } from "./sentence-encoder.ts";

/** Token indices from `start` up to, not including, `end`. */
export type Span = readonly [start: number, end: number];

export interface SpanSequence extends TokenSequence {
  spans: readonly Span[];
  /** Input embeddings by token index, used instead of the embeddings of the ids at those indices. */
  embeddingOverrides?: ReadonlyMap<number, Float32Array>;
}

/** For each sequence, the mean hidden state of each of its spans. An empty span gives zeros. */
export type SpanEncoder = (sequences: readonly SpanSequence[]) => Promise<Float32Array[][]>;

export interface SpanEncoderOptions extends Pick<BertEncoderOptions, "precision"> {
  /** The hidden states to concatenate; 0 is the embedding layer's output. Default: the last one. */
  stateIndices?: readonly number[];
}

type SpanInput = Exclude<BertInput, "ids"> | "tokenEmbeddings" | "poolingWeights";

/** Token embeddings are an input, so the embedding matrix is not copied into the ONNX model. */
function createSpanNetwork(config: BertConfig, stateIndices: readonly number[]): Network<SpanInput> {
  const { ids: _, ...inputs } = PADDED_INPUTS;
  const truncatedConfig = { ...config, layerCount: Math.max(...stateIndices) };
  return {
    inputs: {
      ...inputs,
      tokenEmbeddings: { type: "float", shape: ["batch", "length", config.hiddenSize] },
      poolingWeights: { type: "float", shape: ["batch", "spans", "length"] },
    },
    forward(ops, batch) {
      const states = encodeTokenEmbeddings(ops, truncatedConfig, batch.tokenEmbeddings, batch);
      return ops.concat(
        stateIndices.map((index) => ops.matMul(batch.poolingWeights, states[index])),
        2,
      );
    },
  };
}

function collateSpans({ config, weights }: Bert, batch: readonly SpanSequence[]): Arrays<SpanInput> {
  const { hiddenSize } = config;
  const embeddingMatrix = weights.get(TOKEN_EMBEDDINGS)!.data;
  const inputs = collatePadded(batch, config);
  const [, length] = inputs.ids.shape;
  const spanCount = Math.max(...batch.map(({ spans }) => spans.length));
  const tokenEmbeddings = createFloatArray(batch.length, length, hiddenSize);
  const poolingWeights = createFloatArray(batch.length, spanCount, length);
  batch.forEach(({ ids, spans, embeddingOverrides }, row) => {
    ids.forEach((id, index) => {
      const embedding =
        embeddingOverrides?.get(index) ?? embeddingMatrix.subarray(id * hiddenSize, (id + 1) * hiddenSize);
      tokenEmbeddings.data.set(embedding, (row * length + index) * hiddenSize);
    });
    spans.forEach(([start, end], spanIndex) => {
      const offset = (row * spanCount + spanIndex) * length;
      poolingWeights.data.fill(1 / (end - start), offset + start, offset + end);
    });
  });
  return { ...inputs, tokenEmbeddings, poolingWeights };
}

/** Mean-pools hidden states over spans of token sequences, on ONNX Runtime. */
export async function openSpanEncoder(
  bert: Bert,
  { precision = DEFAULT_PRECISION, stateIndices = [bert.config.layerCount] }: SpanEncoderOptions = {},
): Promise<SpanEncoder> {
  const predict = await openOnnx(
    exportOnnx(createSpanNetwork(bert.config, stateIndices), bert.weights, precision),
  );
  return (sequences) =>
    mapInTokenBatches(sequences, async (batch) => {
      const output = await predict(collateSpans(bert, batch));
      return unstackRows(output).map((data, row) =>
        unstackRows({ shape: output.shape.slice(1), data }).slice(0, batch[row].spans.length),
      );
    });
}

export interface PairEncoder {
  /** For each pair, the mean hidden state of each text's tokens, special tokens excluded. */
  encode(pairs: readonly (readonly [string, string])[]): Promise<[Float32Array, Float32Array][]>;
}

/** Encodes "[CLS] first [SEP] second [SEP]", truncated as by `BertTokenizer.encodePair`. */
export async function openPairEncoder(
  bert: Bert,
  { maxTokens, ...options }: BertEncoderOptions & SpanEncoderOptions = {},
): Promise<PairEncoder> {
  const encodeSpans = await openSpanEncoder(bert, options);
  const tokenization = getTokenization(bert, maxTokens);
  return {
    async encode(pairs) {
      const sequences = pairs.map(([first, second]): SpanSequence => {
        const { ids, secondSegmentStart } = bert.tokenizer.encodePair(first, second, tokenization.maxTokens);
        const spans: Span[] = [
          [1, secondSegmentStart - 1],
          [secondSegmentStart, ids.length - 1],
        ];
        return { ids, secondSegmentStart, spans };
      });
      return (await encodeSpans(sequences)) as [Float32Array, Float32Array][];
    },
  };
}
