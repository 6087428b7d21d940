export { measureCollapse, type VectorStatistics } from "./collapse.ts";
export { fineTuningStage } from "./fine-tuning/fine-tune.ts";
export type { Passage } from "./fine-tuning/passages.ts";
export { PRESETS, type Preset, type Schedule } from "./fine-tuning/presets.ts";
export { trainSemts, type SemtsOptions } from "./train-semts.ts";
