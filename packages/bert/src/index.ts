export { collatePacked, collatePadded, createIntVector, PACKED_INPUTS } from "./batch.ts";
export type { BertBatch, TokenSequence } from "./batch.ts";
export { loadBert, type Bert, type LoadBertOptions } from "./checkpoint/load-bert.ts";
export { loadTokenizer, readTokenizerFiles } from "./checkpoint/load-tokenizer.ts";
export {
  DEFAULT_BACKBONE,
  findModelFile,
  openRemoteModel,
  requireModelFile,
  type OnProgress,
} from "./checkpoint/model-files.ts";
export { readJson } from "./checkpoint/read-json.ts";
export { readTensors } from "./checkpoint/read-tensors.ts";
export { writeTinyBert, type TinyBertOptions } from "./checkpoint/tiny-bert.ts";
export { bertConfigSchema, type BertConfig } from "./config.ts";
export {
  applyBertLayerNorm,
  encodeTokenEmbeddings,
  encodeTokens,
  getLayerIndex,
  TOKEN_EMBEDDINGS,
} from "./encoder.ts";
export { createSentenceNetwork, encodeSentences } from "./networks.ts";
export { POOLERS, type Pooling } from "./pooling.ts";
export {
  createBatchingEncoder,
  createSentenceEncoder,
  DEFAULT_MAX_TOKENS,
  DEFAULT_PRECISION,
  getTokenization,
  openBertStates,
  openPooledBert,
} from "./sentence-encoder.ts";
export type { BertEncoderOptions, SentenceEncoder, Tokenization } from "./sentence-encoder.ts";
export { openPairEncoder, openSpanEncoder } from "./span-encoder.ts";
export type { PairEncoder, Span, SpanEncoder, SpanEncoderOptions, SpanSequence } from "./span-encoder.ts";
export { BertTokenizer, tokenizerFilesSchema } from "./tokenizer.ts";
