import type { CellRecord } from "./cell-store.ts";
import type { Task } from "./cell.ts";
import { LocalExecutor, type ProcessOptions } from "./local-executor.ts";
import { connectToQueue, DEFAULT_TIMEOUT_SECONDS, QUEUE_NAME } from "./queue-connection.ts";

export interface WorkerOptions extends ProcessOptions {
  /** The Redis URL. */
  queue: string;
  /** The lock duration. The cells of a worker that does not renew its locks in this time are reassigned (default: 30). */
  timeoutSeconds?: number;
  onLog?(line: string): void;
}

/** A cell fails once it has stalled more often than this. */
const MAX_STALL_COUNT = 3;

/** Runs cells from the queue until closed. They run in child processes, so a CPU-bound cell cannot block lock renewal. */
export async function startWorker({
  queue,
  timeoutSeconds = DEFAULT_TIMEOUT_SECONDS,
  onLog,
  ...options
}: WorkerOptions): Promise<{ close(): Promise<void> }> {
  const { bullmq, redis: connection } = await connectToQueue(queue);
  const executor = new LocalExecutor(options);
  const worker = new bullmq.Worker<Task, CellRecord>(QUEUE_NAME, ({ data }) => executor.run(data, 0), {
    connection,
    concurrency: options.processes ?? 1,
    lockDuration: timeoutSeconds * 1000,
    stalledInterval: timeoutSeconds * 1000,
    maxStalledCount: MAX_STALL_COUNT,
  })
    // Without its lock the cell will be reassigned, and two processes must not write to one cell directory.
    .on("lockRenewalFailed", (keys) => keys.forEach((key) => executor.killTask(key)))
    .on("active", ({ data }) => onLog?.(`started ${data.label}`))
    .on("completed", ({ data }) => onLog?.(`finished ${data.label}`))
    .on("failed", (job, { message }) => onLog?.(`failed ${job?.data.label}: ${message}`))
    .on("error", ({ message }) => onLog?.(`Redis: ${message}`));
  await worker.waitUntilReady();
  return {
    async close() {
      await worker.close();
      await executor.close();
      connection.disconnect();
    },
  };
}
