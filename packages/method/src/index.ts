export type { Corpus } from "./corpus.ts";
export {
  defineMethod,
  parseMethodOptions,
  trainMethod,
  type BindEncoder,
  type LoadMethodOptions,
  type MethodDefinition,
  type TrainingJob,
} from "./definition.ts";
export { getMethod, listExternalMethods, listMethods, loadMethod, registerMethod } from "./registry.ts";
export { sampleUsages } from "./sample-usages.ts";
