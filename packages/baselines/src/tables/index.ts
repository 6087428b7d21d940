export { ALGORITHMS, type Algorithm } from "./algorithms.ts";
export type { CorpusSource } from "./corpus/read-lines.ts";
export { fastTextVector, sent2vecVector } from "./compose-vectors.ts";
export { getDefaultSettings, type TableSettings } from "./settings.ts";
export { trainTable, type TableEvent, type TrainedTable, type TrainTableOptions } from "./train-table.ts";
