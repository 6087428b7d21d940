export { appendRows } from "./append-rows.ts";
export {
  computeCrowding,
  computeMeanPairwiseCosine,
  type Crowding,
  type CrowdingOptions,
} from "./crowding.ts";
export {
  checkWritable,
  MAX_NESTING_DEPTH as MAX_NESTING,
  writeFileAtomically as replaceFile,
} from "@xinci/io";
export { encodeTable, type TableExtension, type WriteOptions } from "./encode-table.ts";
export type { TableFormat } from "./formats/detect-format.ts";
export { replaceSpacesWithUnderscores } from "./formats/rename-spaced-words.ts";
export { MAX_DIMENSION, MAX_INDEX_BYTES, MAX_LINE_BYTES, MAX_WORD_BYTES, MAX_WORDS } from "./limits.ts";
export { nearestInStream } from "./nearest-in-stream.ts";
export {
  describeTable,
  readRowBlocks,
  readTable,
  type ReadOptions,
  type StreamOptions,
  type TableDescription,
} from "./read-table.ts";
export { readExcerpt, type Excerpt, type ExcerptOptions } from "./read-excerpt.ts";
export { computeWeightedSum, crossProducts, writeDirections } from "./row-math.ts";
export type { RowBlock, TableSource } from "./row-block.ts";
export {
  computeMeanScore,
  scoreEach,
  scoreVectors,
  type Score,
  type ScoreEntry,
  type WordScore,
} from "./score-vectors.ts";
export { dot, norm } from "./search/dot.ts";
export type { Match } from "./search/nearest-search.ts";
export { findTopKIndices } from "./search/find-top-k-indices.ts";
export { SignIndex } from "./search/sign-index.ts";
export { VectorTable, type NearestBatchOptions, type Neighbour } from "./vector-table.ts";
export { ensureCapacity, StringInterner } from "./string-interner.ts";
export { checkOutputPath, createTableFiles, listTablePaths, writeTable } from "./write-table.ts";
