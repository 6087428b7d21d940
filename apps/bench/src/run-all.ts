import { join } from "node:path";
import {
  KeptScores,
  LocalExecutor,
  QueueExecutor,
  runCells,
  type Cell,
  type Executor,
  type Progress,
} from "@xinci/cell-runner";
import { XinciError } from "@xinci/io";
import { report, warn } from "@xinci/terminal";
import { buildReport, findFallbacks, listCells } from "./benchmark.ts";
import { CONFIGURATIONS, type ConfigurationName } from "./configurations.ts";
import { EXPERIMENTS } from "./experiments/index.ts";
import { Plan } from "./plan.ts";
import { prepareProcesses } from "./processes.ts";
import { readModelScores } from "./report/model-scores.ts";
import { writeReport } from "./report/write-report.ts";
import { REPOSITORY_ROOT } from "./repository-root.ts";

const RESULTS_DIRECTORY = join(REPOSITORY_ROOT, "docs", "results");

/** The command-line options of `bench all`. */
export interface RunAllOptions {
  size: ConfigurationName;
  out: string;
  folder: string;
  processes: number;
  queue?: string;
  only?: RegExp;
  fresh?: boolean;
  reportOnly?: boolean;
}

function reportProgress({ ended, done, total, secondsLeft }: Progress): void {
  if (!ended) return report(`${total} cells to run`);
  const { cell, outcome } = ended;
  const estimate =
    secondsLeft === undefined || done === total ? "" : `, ${Math.ceil(secondsLeft / 60)} min left`;
  report(
    `[${done}/${total}${estimate}] ${cell.label}${outcome.status === "failed" ? ` FAILED: ${outcome.error}` : ""}`,
  );
}

async function openExecutor({ queue, ...options }: RunAllOptions): Promise<Executor> {
  if (!queue) return new LocalExecutor(prepareProcesses(options));
  const executor = await QueueExecutor.connect(queue, { onWarning: warn });
  if ((await executor.countWorkers()) === 0)
    report("Waiting for workers. Start each with: nx run bench:worker --queue URL --folder DIR");
  return executor;
}

/** Runs the experiments `requestedIds`, or all experiments if it is empty, and writes their report. */
export async function runAll(requestedIds: string[], options: RunAllOptions): Promise<void> {
  const {
    size,
    out: outputDirectory,
    folder: cellDirectory,
    only: pattern,
    fresh: ignoreCache,
    reportOnly,
  } = options;
  const ids = Object.keys(EXPERIMENTS).filter((id) => requestedIds.length === 0 || requestedIds.includes(id));
  const plan = await Plan.create(CONFIGURATIONS[size]);
  const cells = listCells(plan, ids);
  const selectedCells = pattern ? listCells(plan, ids, pattern) : cells;
  if (selectedCells.length === 0)
    throw new XinciError(
      "BENCH_NO_MATCHING_CELL",
      `--only ${pattern?.source} matches no cell. It is tested against texts such as "${ids[0]}: ${cells[0].label}".`,
    );
  // The smoke configuration tests the code, so its scores are not cached.
  const cache =
    size === "smoke" ? undefined : await KeptScores.open(join(RESULTS_DIRECTORY, `cells-${size}.jsonl`));
  const storage = { folder: cellDirectory, kept: cache };

  let getSelectedOutcome = await runCells(selectedCells, { ...storage, fresh: ignoreCache });
  const countSelectedCells = (status: string) =>
    new Set(selectedCells.filter((cell) => getSelectedOutcome(cell).status === status).map(({ key }) => key))
      .size;
  report(`${countSelectedCells("done")} scores are cached and ${countSelectedCells("pending")} are pending`);
  if (countSelectedCells("pending") > 0 && !reportOnly) {
    const executor = await openExecutor(options);
    getSelectedOutcome = await runCells(selectedCells, {
      ...storage,
      fresh: ignoreCache,
      executor,
      onProgress: reportProgress,
    }).finally(() => executor.close());
  }

  const fallbacks = findFallbacks(plan, ids, (cell) => !ignoreCache && cache?.findRecord(cell) !== undefined);
  const selectedKeys = new Set(selectedCells.map(({ key }) => key));
  const otherCells = [
    ...cells.filter(({ key }) => !selectedKeys.has(key)),
    ...fallbacks.values().map(({ cell }) => cell),
  ];
  const getOtherOutcome = await runCells(otherCells, storage);
  const getOutcome = <Result>(cell: Cell<Result>) =>
    (selectedKeys.has(cell.key) ? getSelectedOutcome : getOtherOutcome)(cell);
  const benchmarkReport = buildReport(plan, ids, getOutcome, fallbacks);
  const modelScores =
    cache && requestedIds.length === 0 && (await readModelScores(join(RESULTS_DIRECTORY, "models.json")));
  if (modelScores) benchmarkReport.results.push(modelScores);
  await writeReport(outputDirectory, benchmarkReport);
  console.log(join(outputDirectory, "index.html"));

  if (countSelectedCells("failed") > 0)
    throw new XinciError(
      "BENCH_CELLS_FAILED",
      `${countSelectedCells("failed")} cells failed; the report gives each cause. Run the same command to retry them.`,
    );
  if (requestedIds.length === 0 && cells.every((cell) => getOutcome(cell).status === "done"))
    await cache?.retainCells(cells);
}
