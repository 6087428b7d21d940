import { fork, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import {
  createModelCell,
  createScoreCell,
  createTemporaryDirectory,
  runCellsLocally,
} from "../test/cells.ts";
import { QueueExecutor, runCells } from "./index.ts";

const hasRedis = spawnSync("redis-server", ["--version"]).status === 0;
if (!hasRedis) process.stderr.write("Skipping the queue tests: redis-server is not on PATH.\n");

async function findFreePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function startRedis({ port, args = [] } = {}) {
  port ??= await findFreePort();
  const server = spawn("redis-server", ["--bind", "127.0.0.1", "--port", port, "--save", "", ...args], {
    cwd: createTemporaryDirectory(),
  });
  onTestFinished(() => void server.kill());
  await new Promise((resolve, reject) => {
    server.stdout.on("data", (text) => String(text).includes("Ready to accept") && resolve());
    server.on("error", reject);
  });
  return { server, port, url: `redis://127.0.0.1:${port}` };
}

async function forkWorker(url, directory) {
  const worker = fork(new URL("../test/worker.js", import.meta.url), [url, directory], { execArgv: [] });
  onTestFinished(() => void worker.kill());
  await once(worker, "message");
  return worker;
}

/** The process id of the worker behind each attempt at `cell`. */
const readWorkerIds = (directory, cell) =>
  readFileSync(join(directory, cell.key, "attempts"), "utf8")
    .match(/\d+/g)
    .map(Number);

describe.skipIf(!hasRedis)("QueueExecutor", { timeout: 90_000 }, () => {
  it("matches a local run when one of two workers is killed during a cell", async () => {
    const { url } = await startRedis();
    const directory = createTemporaryDirectory();
    const workers = await Promise.all([forkWorker(url, directory), forkWorker(url, directory)]);
    const blockingCell = createScoreCell(createModelCell(2), 7, true);
    const models = [createModelCell(2), createModelCell(3), createModelCell(4, "throw")];
    const goals = [
      blockingCell,
      ...models.flatMap((model) => [1, 2, 3].map((seed) => createScoreCell(model, seed))),
    ];

    const executor = await QueueExecutor.connect(url);
    expect(await executor.countWorkers()).toBe(2);
    const run = runCells(goals, { folder: directory, executor });
    const [blockedId] = await vi.waitFor(() => readWorkerIds(directory, blockingCell), 30_000);
    workers.find(({ pid }) => pid === blockedId).kill("SIGKILL");
    const getOutcome = await run;
    await executor.close();

    expect(readWorkerIds(directory, blockingCell)).toEqual([
      blockedId,
      workers.find(({ pid }) => pid !== blockedId).pid,
    ]);
    const omitSeconds = ({ seconds: _seconds, ...outcome }) => outcome;
    expect(goals.map(getOutcome).map(omitSeconds)).toEqual(
      (await runCellsLocally(goals)).outcomes.map(omitSeconds),
    );
    expect(getOutcome(blockingCell).result).toEqual({ score: 14 });
  });

  it("resubmits the running and the queued cells that a Redis restart loses", async () => {
    const { server, port, url } = await startRedis();
    const directory = createTemporaryDirectory();
    const worker = await forkWorker(url, directory);
    // The worker has one process, so the second attempt can start only after it has killed the first.
    const goals = [createScoreCell(createModelCell(2), 7, true), createScoreCell(createModelCell(2), 1)];
    const onWarning = vi.fn<(message: string) => void>();
    const executor = await QueueExecutor.connect(url, { timeoutSeconds: 1, onWarning });
    const run = runCells(goals, { folder: directory, executor });
    await vi.waitFor(() => readWorkerIds(directory, goals[0]), 30_000);

    server.kill("SIGKILL");
    await once(server, "exit");
    await startRedis({ port });
    const getOutcome = await run;
    await executor.close();

    expect(goals.map((goal) => getOutcome(goal).result)).toEqual([{ score: 14 }, { score: 2 }]);
    expect(readWorkerIds(directory, goals[0])).toEqual([worker.pid, worker.pid]);
    expect(onWarning).toHaveBeenCalledWith("Resubmitted 2 cells that Redis had lost.");
  });

  it("reports a worker that does not have the shared cell directory", async () => {
    const { url } = await startRedis();
    const directory = createTemporaryDirectory();
    await runCellsLocally([createModelCell(2)], { folder: directory });
    await forkWorker(url, createTemporaryDirectory());
    const executor = await QueueExecutor.connect(url);
    const goal = createScoreCell(createModelCell(2), 1);
    const getOutcome = await runCells([goal], { folder: directory, executor });
    await executor.close();
    expect(getOutcome(goal).error).toMatch(/All workers must share one cell directory/);
  });

  it("reports the host of a rejected connection, and not its password", async () => {
    const { url } = await startRedis({ args: ["--requirepass", "correct"] });
    const error = await QueueExecutor.connect(url.replace("//", "//:hunter2@")).catch((cause) => cause);
    expect(error.code).toBe("QUEUE_UNREACHABLE");
    expect(error.message).toMatch(/^Cannot connect to Redis at 127\.0\.0\.1:\d+: WRONGPASS/);
    expect(error.message).not.toContain("hunter2");
    await expect(QueueExecutor.connect("127.0.0.1")).rejects.toMatchObject({ code: "QUEUE_URL_INVALID" });
  });
});
