export { Cell, type CellOptions, type CellOutput, type Job, type JobContext } from "./cell.ts";
export type { Executor } from "./executor.ts";
export { KeptScores } from "./kept-scores.ts";
export { LocalExecutor, type ProcessOptions } from "./local-executor.ts";
export { QueueExecutor, type QueueOptions } from "./queue-executor.ts";
export { runCells, type Outcome, type OutcomeGetter, type Progress, type RunOptions } from "./run-cells.ts";
export { startWorker, type WorkerOptions } from "./worker.ts";
