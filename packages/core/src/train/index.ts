export { loadCheckpoint } from "./checkpoint.ts";
export { exportOnnx, initialWeights } from "../onnx/export.ts";
export { computeCrfLoss, decodeViterbi } from "./crf.ts";
export { createEagerNetwork, type EagerOps } from "./eager.ts";
export type { LossOps } from "./executor.ts";
export { computeFinalLstmStates } from "./forward-lstm.ts";
export { applyGridConvolutions, applyGridMaxPooling } from "./grid-layers.ts";
export { applyKMaxPooling } from "./k-max-pool.ts";
export { countLiveTensors, getDeviceName, getFastestPrecision, type Precision } from "./kernels.ts";
export { Learner, type Batch } from "./learner.ts";
export { computeCosineInfoNceLoss, computeLogDistanceLoss, computeSquaredDistances } from "./losses.ts";
export { fitRidge } from "./ridge.ts";
export { checkModelPath, saveModel, type TrainedModel } from "./save-model.ts";
export { installTensorFlow } from "./tensorflow/install.ts";
export { verifyTensorFlow } from "./tensorflow/verify.ts";
export { relaunchForTensorFlow, getTensorFlowEnvironment } from "./tensorflow/environment.ts";
export {
  DEFAULT_SEED,
  trainStage,
  type RunOptions,
  type Stage,
  type TrainingEvent,
} from "./training-loop.ts";
