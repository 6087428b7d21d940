import type { Queue, QueueEvents } from "bullmq";
import type { Redis } from "ioredis";
import { recordSchema, type CellRecord } from "./cell-store.ts";
import type { Task } from "./cell.ts";
import type { Executor } from "./executor.ts";
import {
  connectToQueue,
  DEFAULT_TIMEOUT_SECONDS,
  QUEUE_NAME,
  type QueueConnection,
} from "./queue-connection.ts";

export interface QueueOptions {
  /** A cell that Redis has lost is resubmitted after this time, to twice that. Use the workers' value (default: 30). */
  timeoutSeconds?: number;
  onWarning?(message: string): void;
}

interface TaskRequest extends PromiseWithResolvers<unknown> {
  task: Task;
  priority: number;
  /** Whether the previous check found no job for this task in Redis. */
  isMissing: boolean;
}

/** Sends cells through BullMQ to the workers that `startWorker` runs. */
export class QueueExecutor implements Executor {
  readonly #redis: Redis;
  readonly #queue: Queue<Task>;
  readonly #events: QueueEvents;
  readonly #requests = new Map<string, TaskRequest>();
  readonly #checkTimer: NodeJS.Timeout;
  readonly #onWarning: QueueOptions["onWarning"];

  private constructor(
    { bullmq, redis: connection }: QueueConnection,
    lastEventId: string,
    { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS, onWarning }: QueueOptions,
  ) {
    const onError = ({ message }: Error) => onWarning?.(`Redis: ${message}`);
    this.#redis = connection;
    this.#onWarning = onWarning;
    this.#queue = new bullmq.Queue<Task>(QUEUE_NAME, { connection }).on("error", onError);
    this.#events = new bullmq.QueueEvents(QUEUE_NAME, { connection, lastEventId })
      .on("error", onError)
      .on("completed", ({ jobId, returnvalue }) => this.#requests.get(jobId)?.resolve(returnvalue))
      .on("failed", ({ jobId, failedReason }) => this.#requests.get(jobId)?.reject(new Error(failedReason)));
    // The timer restarts only after a check completes, so checks do not accumulate while Redis is down.
    this.#checkTimer = setTimeout(() => {
      void this.#resubmitLostTasks()
        .catch(onError)
        .then(() => this.#checkTimer.refresh());
    }, timeoutSeconds * 1000).unref();
  }

  static async connect(url: string, options: QueueOptions = {}): Promise<QueueExecutor> {
    const connection = await connectToQueue(url);
    // Events are read from the server's current time, so a cell that completes before the reader is ready is not missed.
    const [seconds, microseconds] = (await connection.redis.time()).map(Number);
    const lastEventId = `${seconds * 1000 + Math.floor(microseconds / 1000)}-0`;
    return new QueueExecutor(connection, lastEventId, options);
  }

  countWorkers(): Promise<number> {
    return this.#queue.getWorkersCount();
  }

  async run(task: Task, priority: number): Promise<CellRecord> {
    const request = { task, priority, isMissing: false, ...Promise.withResolvers() };
    this.#requests.set(task.key, request);
    this.#submitTask(request);
    return recordSchema.parse(await request.promise.finally(() => this.#requests.delete(task.key)));
  }

  async close(): Promise<void> {
    clearTimeout(this.#checkTimer);
    await Promise.all([this.#events.close(), this.#queue.close()]);
    this.#redis.disconnect();
  }

  #submitTask({ task, priority, reject }: TaskRequest): void {
    // With the key as `jobId`, a task that an interrupted run left in the queue is not added twice.
    const options = { jobId: task.key, priority: priority + 1, removeOnComplete: true, removeOnFail: true };
    this.#queue.add(task.job, task, options).catch(reject);
  }

  /**
   * Resubmits tasks that Redis no longer has, for example after a restart without persistence. A task must be missing
   * in two consecutive checks: by then its completion event has arrived, or its worker has lost the lock and killed it.
   */
  async #resubmitLostTasks(): Promise<void> {
    const requests = [...this.#requests.values()];
    const states = await Promise.all(requests.map(({ task }) => this.#queue.getJobState(task.key)));
    let lostCount = 0;
    for (const [index, request] of requests.entries()) {
      const isMissing = states[index] === "unknown" && this.#requests.has(request.task.key);
      if (isMissing && request.isMissing) {
        this.#submitTask(request);
        lostCount++;
      }
      request.isMissing = isMissing && !request.isMissing;
    }
    if (lostCount > 0) this.#onWarning?.(`Resubmitted ${lostCount} cells that Redis had lost.`);
  }
}
