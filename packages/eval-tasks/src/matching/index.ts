export { relaunchForTensorFlow } from "@xinci/core/train";
export { evaluateMatcher, type MatchingResult } from "./evaluate.ts";
export { lowFrequencyWords, type LowFrequencyOptions } from "./low-frequency-words.ts";
export type { LabelledPair, Sentence, Unit } from "./pairs.ts";
export { MATCHERS, MAX_LENGTH, type MatcherName, type MatcherSettings } from "./settings.ts";
export { createMatcherStage, type MatchingTask } from "./stage.ts";
