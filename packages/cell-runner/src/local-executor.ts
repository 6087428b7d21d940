import { fork, type ChildProcess } from "node:child_process";
import type { TaskResponse } from "./cell-process.ts";
import type { CellRecord } from "./cell-store.ts";
import type { Task } from "./cell.ts";
import type { Executor } from "./executor.ts";

export interface ProcessOptions {
  /** The URL of a module that exports `jobs`, an array of all jobs. */
  jobs: string | URL;
  /** The directory that contains one subdirectory for each cell. */
  folder: string;
  /** The maximum number of concurrent cells (default: 1). */
  processes?: number;
  /** Additional environment variables for the child processes. */
  env?: Record<string, string>;
}

interface TaskRequest extends PromiseWithResolvers<CellRecord> {
  task: Task;
  priority: number;
}

// Resolves to the compiled file whether this module runs from `src` or from `dist`.
const CHILD_MODULE = new URL("../dist/cell-process.js", import.meta.url);

/** Runs cells in a pool of child processes. Processes are reused, so jobs can cache the data that they load. */
export class LocalExecutor implements Executor {
  readonly #options: ProcessOptions;
  readonly #queue: TaskRequest[] = [];
  /** Each child process and its current request; undefined while it is idle. */
  readonly #processes = new Map<ChildProcess, TaskRequest | undefined>();
  readonly #killProcesses = () => this.#processes.forEach((_, child) => child.kill("SIGKILL"));

  constructor(options: ProcessOptions) {
    this.#options = options;
    // A child with a blocked event loop does not receive the "disconnect" event.
    process.on("exit", this.#killProcesses);
  }

  run(task: Task, priority: number): Promise<CellRecord> {
    const request = { task, priority, ...Promise.withResolvers<CellRecord>() };
    this.#queue.push(request);
    this.#scheduleDispatch();
    return request.promise;
  }

  /** Kills the process that is running the cell with `key`, if there is one. Its `run` call rejects. */
  killTask(key: string): void {
    for (const [child, request] of this.#processes) if (request?.task.key === key) child.kill("SIGKILL");
  }

  async close(): Promise<void> {
    process.off("exit", this.#killProcesses);
    for (const { reject } of this.#queue.splice(0)) reject(new Error("the executor was closed"));
    this.#killProcesses();
  }

  /** Dispatch is deferred by one event-loop iteration, so that a completed cell's dependents are queued first. */
  #scheduleDispatch(): void {
    setImmediate(() => {
      this.#queue.sort((a, b) => a.priority - b.priority);
      while (this.#queue.length > 0) {
        const child = this.#acquireProcess();
        if (!child) return;
        const request = this.#queue.shift()!;
        this.#processes.set(child, request);
        child.send(request.task);
      }
    });
  }

  #acquireProcess(): ChildProcess | undefined {
    for (const [child, request] of this.#processes) if (!request && !child.killed) return child;
    return this.#processes.size < (this.#options.processes ?? 1) ? this.#startProcess() : undefined;
  }

  #startProcess(): ChildProcess {
    const { jobs, folder: directory, env } = this.#options;
    const child = fork(CHILD_MODULE, [String(jobs), directory], {
      env: { ...process.env, ...env },
      execArgv: [],
    });
    child.on("message", (response: TaskResponse) => {
      const request = this.#processes.get(child);
      if (!request) return;
      this.#processes.set(child, undefined);
      if ("record" in response) request.resolve(response.record);
      else request.reject(new Error(response.error));
      this.#scheduleDispatch();
    });
    const removeProcess = (reason: string) => {
      this.#processes.get(child)?.reject(new Error(`its process ${reason}`));
      this.#processes.delete(child);
      this.#scheduleDispatch();
    };
    child.on("error", ({ message }) => removeProcess(`failed: ${message}`));
    child.on("exit", (code, signal) => {
      const hint = signal === "SIGKILL" && !child.killed ? ", possibly because it ran out of memory" : "";
      removeProcess(signal ? `was terminated by ${signal}${hint}` : `exited with status ${code}`);
    });
    return child;
  }
}
