import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { Cell, LocalExecutor, runCells } from "../src/index.ts";
import { modelJob, scoreJob } from "./jobs.js";

export function createTemporaryDirectory() {
  const { path, remove } = mkdtempDisposableSync(join(tmpdir(), "cells-"));
  onTestFinished(remove);
  return path;
}

export const createModelCell = (weight, failureMode?) =>
  new Cell(modelJob, { label: `model ${weight}`, params: { weight, failureMode } });

export const createScoreCell = (model, seed, blocksFirstAttempt?) =>
  new Cell(scoreJob, {
    label: `${model.label}, seed ${seed}`,
    params: { seed, blocksFirstAttempt },
    needs: { model },
  });

/** Runs `goals` in local processes, and also returns the labels of the cells that were executed. */
export async function runCellsLocally(
  goals,
  { folder: directory = createTemporaryDirectory(), processes = 1, ...options } = {},
) {
  const executor = new LocalExecutor({
    jobs: new URL("jobs.js", import.meta.url),
    folder: directory,
    processes,
  });
  const progress = [];
  const getOutcome = await runCells(goals, {
    folder: directory,
    executor,
    onProgress: (report) => progress.push(report),
    ...options,
  });
  await executor.close();
  return {
    outcomes: goals.map(getOutcome),
    executedLabels: progress.slice(1).map(({ ended }) => ended.cell.label),
    progress,
  };
}
