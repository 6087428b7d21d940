export { relaunchForTensorFlow } from "@xinci/core/train";
export { findEntities, scoreEntities, type Entity, type EntityScore } from "./entities.ts";
export {
  evaluateNer,
  evaluatePos,
  type NerResult,
  type PosResult,
  type PosScore,
  type TaggingTask,
} from "./evaluate.ts";
export type { TaggerSettings } from "./network.ts";
export { MAX_SENTENCE_WORDS, MAX_TAGS, type TaggedSentence } from "./sentences.ts";
export { createTaggerStage, type TaggerOptions } from "./stage.ts";
export { Tagger } from "./tagger.ts";
