import { on } from "node:events";
import { Worker } from "node:worker_threads";
import type { Step, ThreadSetup } from "./kernel.ts";

/** This path is the same from src and from dist. */
const WORKER = new URL("../../../dist/tables/training/worker.js", import.meta.url);
/** Steps are queued ahead, so that a worker never waits for its next one. */
const QUEUED_STEPS = 3;

/** Distributes the steps over the threads, which update the same weights without locks (Hogwild). */
export async function runThreads(
  setups: readonly ThreadSetup[],
  steps: Iterator<Step>,
  onStep: () => void,
): Promise<void> {
  // Some of the parent's flags, such as --input-type, would stop a worker from starting.
  const workers = setups.map((workerData) => new Worker(WORKER, { workerData, execArgv: [] }));

  async function dispatchSteps(worker: Worker): Promise<void> {
    const replies = on(worker, "message");
    let queued = 0;
    for (;;) {
      const next = queued < QUEUED_STEPS ? steps.next() : undefined;
      if (next && !next.done) {
        worker.postMessage(next.value);
        queued++;
        continue;
      }
      if (queued === 0) return;
      await replies.next();
      queued--;
      onStep();
    }
  }

  try {
    await Promise.all(workers.map(dispatchSteps));
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
