export { readGlossary, type GlossaryEntry } from "@xinci/text";
export { writeTable, type Neighbour } from "@xinci/vectors";
export type { Attribution } from "@xinci/lexicon";
export { listGlossaryWords } from "./aliases.ts";
export { findNearestTerms } from "./crowding.ts";
export type { EmbedOptions } from "./embed-glossaries.ts";
export { Embedder } from "./embedder.ts";
export type {
  Embedding,
  Evaluation,
  ExtendOptions,
  Extension,
  LoadOptions,
  SimilarOptions,
} from "./embedder.ts";
export { entriesFor } from "./entries-for.ts";
export type { GroupScore } from "./evaluation.ts";
export { loadForGlossary, type CorpusOptions, type LoadForGlossaryOptions } from "./load-for-glossary.ts";
export * from "./output/index.ts";
export { similarInTable, type SimilarInTableOptions } from "./similar-in-table.ts";
export type { TableChanges } from "./table-changes.ts";
export { prepareUpdate, recordEmbedding, type TableUpdate, type UpdateOptions } from "./table-update.ts";
export { MAX_VECTORS_IN_MEMORY } from "./vector-spool.ts";
export type { WordVector } from "./word-vectors.ts";
