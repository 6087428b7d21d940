export { loadBert, type SentenceEncoder } from "@xinci/bert";
export { fastTextEncoder, sent2vecEncoder } from "./bag-of-words.ts";
export { bertEncoder, sbertWkEncoder } from "./bert.ts";
export { laserEncoder } from "./laser/encoder.ts";
export { onnxEncoder, type OnnxEncoderOptions } from "./onnx-encoder.ts";
