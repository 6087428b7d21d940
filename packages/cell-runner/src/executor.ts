import type { CellRecord } from "./cell-store.ts";
import type { Task } from "./cell.ts";

/** Runs tasks, locally or on remote workers. */
export interface Executor {
  /** Queued tasks start in ascending `priority`. Rejects if the task fails. */
  run(task: Task, priority: number): Promise<CellRecord>;
  close(): Promise<void>;
}
