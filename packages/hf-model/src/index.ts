export { extendModel, type ExtendModelOptions, type ModelExtension } from "./extend-model.ts";
export type { Calibration } from "./predict/calibrate.ts";
export {
  describeModel,
  readModelTable,
  type ModelDescription,
  type ReadModelOptions,
} from "./read-model-table.ts";
export { isModelSource } from "./source.ts";
