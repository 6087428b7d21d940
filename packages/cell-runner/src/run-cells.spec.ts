import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import {
  createModelCell,
  runCellsLocally,
  createScoreCell,
  createTemporaryDirectory,
} from "../test/cells.ts";
import { modelJob } from "../test/jobs.js";
import { Cell, KeptScores, LocalExecutor, runCells } from "./index.ts";

const [modelTwo, modelThree] = [createModelCell(2), createModelCell(3)];
const goals = [createScoreCell(modelTwo, 1), createScoreCell(modelThree, 1), createScoreCell(modelTwo, 5)];
const getScores = ({ outcomes }) => outcomes.map(({ result }) => result?.score);

describe("runCells", { timeout: 60_000 }, () => {
  it("runs goals in order, and each dependency once, immediately before its first use", async () => {
    const run = await runCellsLocally([...goals, goals[0]]);
    expect(getScores(run)).toEqual([2, 3, 10, 2]);
    expect(run.executedLabels).toEqual([
      "model 2",
      "model 2, seed 1",
      "model 3",
      "model 3, seed 1",
      "model 2, seed 5",
    ]);
    expect(run.progress.map(({ done, total }) => `${done}/${total}`).join(" ")).toBe(
      "0/5 1/5 2/5 3/5 4/5 5/5",
    );
    expect(run.progress[1].secondsLeft).toBeGreaterThan(0);
    expect(run.progress[5].secondsLeft).toBe(0);
  });

  it("reruns only the cells of a changed method, and a cell whose record is corrupt", async () => {
    const directory = createTemporaryDirectory();
    await runCellsLocally(goals, { folder: directory, processes: 2 });
    writeFileSync(join(directory, goals[2].key, "cell.json"), '{"lab');
    const run = await runCellsLocally([goals[0], createScoreCell(createModelCell(4), 1), goals[2]], {
      folder: directory,
    });
    expect(run.executedLabels).toEqual(["model 4", "model 4, seed 1", "model 2, seed 5"]);
    expect(getScores(run)).toEqual([2, 4, 10]);
  });

  it("resumes a run that was interrupted during a cell", async () => {
    const directory = createTemporaryDirectory();
    const cells = [goals[0], createScoreCell(modelTwo, 7, true)];
    const executor = new LocalExecutor({
      jobs: new URL("../test/jobs.js", import.meta.url),
      folder: directory,
      env: { ALLOW_BLOCKING: "1" },
    });
    const interruptedRun = runCells(cells, { folder: directory, executor });
    await vi.waitUntil(() => existsSync(join(directory, cells[1].key, "attempts")), 30_000);
    await executor.close();
    await interruptedRun;
    const run = await runCellsLocally(cells, { folder: directory });
    expect([run.executedLabels, getScores(run)]).toEqual([["model 2, seed 7"], [2, 14]]);
  });

  it("skips the dependencies of cached goals unless `fresh` is set", async () => {
    const path = join(createTemporaryDirectory(), "scores.jsonl");
    await runCellsLocally(goals.slice(0, 2), { kept: await KeptScores.open(path) });
    const secondRun = await runCellsLocally(goals, { kept: await KeptScores.open(path) });
    expect([secondRun.executedLabels, getScores(secondRun)]).toEqual([
      ["model 2", "model 2, seed 5"],
      [2, 3, 10],
    ]);
    expect((await runCellsLocally(goals, { kept: await KeptScores.open(path) })).executedLabels).toEqual([]);
    expect(
      (await runCellsLocally(goals, { kept: await KeptScores.open(path), fresh: true })).executedLabels,
    ).toHaveLength(5);
  });

  it("continues after a cell throws or crashes, and fails its dependents", async () => {
    const cells = [
      createScoreCell(createModelCell(8, "throw"), 1),
      createScoreCell(createModelCell(9, "crash"), 1),
      goals[0],
    ];
    const cache = await KeptScores.open(join(createTemporaryDirectory(), "scores.jsonl"));
    expect((await runCellsLocally(cells, { kept: cache })).outcomes).toMatchObject([
      { status: "failed", error: "model 8 failed: the loss is NaN" },
      {
        status: "failed",
        error: expect.stringContaining("model 9 failed: its process was terminated by SIGKILL"),
      },
      { status: "done", result: { score: 2 } },
    ]);
    expect(cells.map((cell) => Boolean(cache.findRecord(cell)))).toEqual([false, false, true]);
  });

  it("rejects a cell created for another version of its job", async () => {
    const { outcomes } = await runCellsLocally([
      new Cell({ ...modelJob, version: 2 }, { label: "newer", params: {} }),
    ]);
    expect(outcomes[0].error).toMatch(/has no version 2 of the job "model"/);
  });

  it("runs nothing without an executor", async () => {
    expect((await runCells(goals, { folder: createTemporaryDirectory() }))(goals[0])).toEqual({
      status: "pending",
    });
  });
});
