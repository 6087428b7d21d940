import { availableParallelism } from "node:os";
import { join } from "node:path";
import { startWorker } from "@xinci/cell-runner";
import { report, runProgram, wholeNumber } from "@xinci/terminal";
import { Argument, Command, InvalidArgumentError, Option } from "commander";
import { CONFIGURATIONS } from "./configurations.ts";
import { EXPERIMENTS } from "./experiments/index.ts";
import { prepareProcesses } from "./processes.ts";
import { REPOSITORY_ROOT } from "./repository-root.ts";
import { runAll } from "./run-all.ts";

const OUTPUT_DIRECTORY = join(REPOSITORY_ROOT, "dist", "bench");
/** Each process loads the table, the dictionaries and a model, which take about 3 GB. */
const MAX_DEFAULT_PROCESSES = 4;

const program = new Command("bench");

function parsePattern(source: string): RegExp {
  try {
    return new RegExp(source);
  } catch (error) {
    throw new InvalidArgumentError(`${(error as Error).message}.`);
  }
}

function addCellCommand(name: string): Command {
  return program
    .command(name)
    .option(
      "--folder <dir>",
      "the directory of the cells' files, such as trained models; all workers must share it",
      join(OUTPUT_DIRECTORY, "cells"),
    )
    .option(
      "--processes <n>",
      "the number of concurrent cells on this machine",
      wholeNumber(),
      Math.min(availableParallelism(), MAX_DEFAULT_PROCESSES),
    );
}

addCellCommand("all")
  .description("Run the experiments and write their report.")
  .addArgument(
    new Argument("[id...]", "the experiments to run and report (default: all)").choices(
      Object.keys(EXPERIMENTS),
    ),
  )
  .addOption(
    new Option("--size <name>", "the configuration").choices(Object.keys(CONFIGURATIONS)).default("default"),
  )
  .option("--out <dir>", "the output directory of the report", OUTPUT_DIRECTORY)
  .option(
    "--queue <url>",
    "send the cells to workers through this Redis server, such as redis://127.0.0.1:6379",
  )
  .option(
    "--only <regex>",
    'run only the cells whose "experiment id: label" matches; the others are read from the cache',
    parsePattern,
  )
  .option("--fresh", "ignore the scores that are cached in the repository")
  .option("--report-only", "run nothing; incomplete cells are reported as not run")
  .action(runAll);

addCellCommand("worker")
  .description("Run cells from a queue until stopped.")
  .requiredOption("--queue <url>", "the Redis URL that was passed to bench:all")
  .action(async (options: { queue: string; folder: string; processes: number }) => {
    await startWorker({ ...prepareProcesses(options), queue: options.queue, onLog: report });
    report("Waiting for cells");
  });

await runProgram(program);
