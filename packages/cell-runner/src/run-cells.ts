import { CellStore, type CellRecord } from "./cell-store.ts";
import type { Cell } from "./cell.ts";
import type { Executor } from "./executor.ts";
import type { KeptScores } from "./kept-scores.ts";

export type Outcome<Result = unknown> =
  | { status: "done"; result: Result; seconds: number }
  | { status: "failed"; error: string }
  | { status: "pending" };

export type OutcomeGetter = <Result>(cell: Cell<Result>) => Outcome<Result>;

export interface Progress {
  /** The cell that has just completed or failed. It is absent from the first report. */
  ended?: { cell: Cell; outcome: Outcome };
  /** `done` and `total` count the cells that this run must compute, including dependencies. */
  done: number;
  total: number;
  /** Estimated from the cells' costs and the elapsed time. It is absent until a cell has completed. */
  secondsLeft?: number;
}

export interface RunOptions {
  /** The directory that contains one subdirectory for each cell. */
  folder: string;
  /** Without an executor nothing runs, and incomplete cells stay pending. */
  executor?: Executor;
  /** The result cache. Goals found in it do not run, and the other goals' results are added to it. */
  kept?: KeptScores;
  /** Write to `kept`, but do not read from it. */
  fresh?: boolean;
  onProgress?(progress: Progress): void;
}

const createDoneOutcome = ({ result, seconds }: CellRecord): Outcome => ({ status: "done", result, seconds });

/** Returns the incomplete cells in topological order, and adds completed ones to `outcomes` without visiting their dependencies. */
async function listIncompleteCells(
  goals: Iterable<Cell>,
  store: CellStore,
  outcomes: Map<string, Outcome>,
): Promise<Cell[]> {
  const incompleteCells = new Map<string, Cell>();
  const visitCell = async (cell: Cell) => {
    if (incompleteCells.has(cell.key)) return;
    const record = await store.readRecord(cell.key);
    if (record) {
      outcomes.set(cell.key, createDoneOutcome(record));
      return;
    }
    for (const dependency of cell.needs) await visitCell(dependency);
    incompleteCells.set(cell.key, cell);
  };
  for (const goal of goals) await visitCell(goal);
  return [...incompleteCells.values()];
}

/** Runs the incomplete `goals` in order, each after its dependencies. A failure propagates only to dependent cells. */
export async function runCells(
  goals: readonly Cell[],
  { folder: directory, executor, kept: cache, fresh: ignoreCache, onProgress }: RunOptions,
): Promise<OutcomeGetter> {
  const outcomes = new Map<string, Outcome>();
  const uncachedGoals = new Map<string, Cell>();
  for (const goal of goals) {
    const record = ignoreCache ? undefined : cache?.findRecord(goal);
    if (record) outcomes.set(goal.key, createDoneOutcome(record));
    else uncachedGoals.set(goal.key, goal);
  }
  const cacheResult = async (cell: Cell) => {
    const outcome = outcomes.get(cell.key);
    if (uncachedGoals.has(cell.key) && outcome?.status === "done")
      await cache?.addRecord(cell, { label: cell.label, ...outcome });
  };
  const cells = await listIncompleteCells(uncachedGoals.values(), new CellStore(directory), outcomes);
  for (const goal of uncachedGoals.values()) await cacheResult(goal);

  if (executor) {
    const startTime = performance.now();
    const total = cells.length;
    let done = 0;
    let completedCost = 0;
    let remainingCost = cells.reduce((sum, { cost }) => sum + cost, 0);
    onProgress?.({ done, total });

    // Each promise resolves to the error message that its cell's dependents inherit, or to undefined on success.
    const errors = new Map<string, Promise<string | undefined>>();
    const runCell = async (cell: Cell, priority: number) => {
      const dependencyError = (await Promise.all(cell.needs.map(({ key }) => errors.get(key)))).find(Boolean);
      const outcome: Outcome = dependencyError
        ? { status: "failed", error: dependencyError }
        : await executor
            .run(cell.task, priority)
            .then(createDoneOutcome, ({ message }: Error) => ({ status: "failed", error: message }));
      outcomes.set(cell.key, outcome);
      remainingCost -= cell.cost;
      if (outcome.status === "done") completedCost += cell.cost;
      const elapsedSeconds = (performance.now() - startTime) / 1000;
      const secondsLeft =
        completedCost > 0 ? (elapsedSeconds / completedCost) * Math.max(remainingCost, 0) : undefined;
      onProgress?.({ ended: { cell, outcome }, done: ++done, total, secondsLeft });
      return outcome.status === "failed"
        ? (dependencyError ?? `${cell.label} failed: ${outcome.error}`)
        : undefined;
    };
    cells.forEach((cell, priority) => errors.set(cell.key, runCell(cell, priority)));
    await Promise.all(cells.map((cell) => errors.get(cell.key)!.then(() => cacheResult(cell))));
  }
  return <Result>({ key }: Cell<Result>) => (outcomes.get(key) ?? { status: "pending" }) as Outcome<Result>;
}
