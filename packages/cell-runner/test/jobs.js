import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

/** Writes a file for dependent cells to read. */
export const modelJob = {
  name: "model",
  version: 1,
  async run({ weight, failureMode }, { folder: directory }) {
    if (failureMode === "throw") throw new Error("the loss is NaN");
    if (failureMode === "crash") process.kill(process.pid, "SIGKILL");
    writeFileSync(join(directory, "weight"), String(weight));
  },
};

/** Appends the parent process id of each attempt to the file "attempts". */
export const scoreJob = {
  name: "score",
  version: 1,
  async run({ seed, blocksFirstAttempt }, { folder: directory, needs }) {
    const attemptsPath = join(directory, "attempts");
    const isFirstAttempt = !existsSync(attemptsPath);
    appendFileSync(attemptsPath, `${process.ppid}\n`);
    if (blocksFirstAttempt && isFirstAttempt && process.env.ALLOW_BLOCKING) await setTimeout(600_000);
    return { score: seed * Number(readFileSync(join(needs.model.folder, "weight"), "utf8")) };
  },
};

export const jobs = [modelJob, scoreJob];
