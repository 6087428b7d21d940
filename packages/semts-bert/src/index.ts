export { loadBert, openBertStates, openPooledBert, writeTinyBert } from "@xinci/bert";
export type { SentenceEncoder } from "@xinci/bert";
export { methods } from "./method.ts";
export { loadModel, loadSentenceEncoder } from "./model.ts";
export type { FinalWordScore, SemtsSettings } from "./settings.ts";
