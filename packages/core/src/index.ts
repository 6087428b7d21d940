export { splitIntoChunks, mapInBatches } from "./batches.ts";
export {
  applyConvolution,
  dense,
  applyEmbedding,
  applyLayerNorm,
  createLstmWeights,
  convertMaskToBias,
  applyMultiHeadAttention,
  applyMlp,
} from "./layers.ts";
export { freeze } from "./freeze.ts";
export { computeChecksum, ModelFolder, type Manifest } from "./model-directory.ts";
export { openOnnx, type SessionOptions } from "./onnx/session.ts";
export { openOnnxInWorker } from "./onnx/worker-session.ts";
export { createFloatArray, createIntArray, stackRows, padSequences, unstackRows } from "./ops.ts";
export type {
  Arrays,
  ExportPrecision,
  FloatArray,
  NdArray,
  Network,
  Ops,
  Outputs,
  Predict,
  Sequences,
  Tensor,
  Weights,
} from "./ops.ts";
export { NORMALIZER_FILE, TableFrame } from "./table-frame.ts";
export { Random } from "./random.ts";
