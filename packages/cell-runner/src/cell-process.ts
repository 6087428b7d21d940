// Entry point of a child process. It runs the tasks that its parent sends, one at a time.
import { CellStore, type CellRecord } from "./cell-store.ts";
import type { CellOutput, Job, Task } from "./cell.ts";

export type TaskResponse = { record: CellRecord } | { error: string };

const [jobsModule, rootDirectory] = process.argv.slice(2);
const store = new CellStore(rootDirectory);

async function findJob({ job: name, version }: Task): Promise<Job> {
  const { jobs } = (await import(jobsModule)) as { jobs: readonly Job[] };
  const job = jobs.find((candidate) => candidate.name === name && candidate.version === version);
  if (job) return job;
  throw new Error(
    `${jobsModule} has no version ${version} of the job "${name}". Run the same code on every machine.`,
  );
}

async function readDependency([name, key]: [string, string]): Promise<[string, CellOutput]> {
  const record = await store.readRecord(key);
  if (record) return [name, { result: record.result, folder: store.getDirectory(key) }];
  throw new Error(
    `The dependency "${name}" has no record in ${store.getDirectory(key)}. All workers must share one cell directory.`,
  );
}

async function runTask(task: Task): Promise<CellRecord> {
  // A worker may have written the record without its result reaching the queue.
  const existingRecord = await store.readRecord(task.key);
  if (existingRecord) return existingRecord;
  const job = await findJob(task);
  const needs = Object.fromEntries(await Promise.all(Object.entries(task.needs).map(readDependency)));
  const startUsage = process.cpuUsage();
  const result = await job.run(task.params as never, {
    folder: await store.createDirectory(task.key),
    needs,
  });
  const { user, system } = process.cpuUsage(startUsage);
  const record = {
    label: task.label,
    seconds: Math.round((user + system) / 1e5) / 10,
    result: result ?? null,
  };
  await store.writeRecord(task.key, record);
  return record;
}

process.on("disconnect", () => process.exit(1));
process.on("message", (task: Task) => {
  void runTask(task)
    .then(
      (record): TaskResponse => ({ record }),
      (error: unknown): TaskResponse => {
        if (process.env.XINCI_DEBUG) console.error(error);
        return { error: error instanceof Error ? error.message : String(error) };
      },
    )
    .then((response) => process.send!(response));
});
