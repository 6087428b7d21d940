export { distillModel, type DistillModelOptions } from "./distill/distill-model.ts";
