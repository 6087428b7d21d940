export type { DiscoveredWord } from "./discovery/candidate-set.ts";
export { discoverWords, type DiscoveryOptions } from "./discovery/discover-words.ts";
export {
  formatDiscoveredWords,
  getDiscoveryFormat,
  writeDiscoveredWords,
  type DiscoveryFormat,
} from "./discovery/write-discovered-words.ts";
export type { WordBatches } from "./load-dictionary.ts";
export type { CorpusOptions } from "./read-sentences.ts";
export { addUsages, type EntriesWithUsages, type UsageOptions } from "./usages/add-usages.ts";
