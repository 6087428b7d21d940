import { extname } from "node:path";
import { Worker, type WorkerOptions } from "node:worker_threads";

/** Starts a module of this package in a worker. `modulePath` has no extension: it is .ts in tests and .js when built. */
export function createWorker(modulePath: string, options: WorkerOptions): Worker {
  const url = new URL(modulePath + extname(import.meta.filename), import.meta.url);
  // A worker rejects some of its parent's flags, such as --input-type.
  return new Worker(url, { execArgv: [], ...options });
}
