import DataLoader from "dataloader";

const MAX_BATCH_SIZE = 64;

/**
 * Collects the calls of one event-loop iteration into calls of `runBatch`. There is no timer, so a single job
 * starts immediately and the batch size grows with the load. The jobs of a failed batch are retried individually.
 */
export function createBatcher<Job, Result>(
  runBatch: (jobs: readonly Job[]) => Promise<Result[]>,
): (job: Job) => Promise<Result> {
  async function runWithRetry(jobs: readonly Job[]): Promise<(Result | Error)[]> {
    try {
      return await runBatch(jobs);
    } catch (error) {
      if (jobs.length > 1) return (await Promise.all(jobs.map((job) => runWithRetry([job])))).flat(1);
      return [error instanceof Error ? error : new Error(String(error))];
    }
  }
  const loader = new DataLoader(runWithRetry, {
    cache: false,
    maxBatchSize: MAX_BATCH_SIZE,
    batchScheduleFn: setImmediate,
  });
  return (job) => loader.load(job);
}
