export { combineLinearly, loadAggregator, type Combine } from "./combine.ts";
export { encodeByTexts, collectTexts, type TextEncoder, type WordText } from "./encode-by-texts.ts";
export {
  AGGREGATOR_KINDS,
  aggregatorSchema,
  DEFAULT_AGGREGATOR,
  type AggregatorSettings,
} from "./settings.ts";
