import { Cell, type CellOptions, type Job, type Outcome, type OutcomeGetter } from "@xinci/cell-runner";
import type { Plan } from "../plan.ts";
import type { Result } from "../report/result.ts";

/** Gives an experiment the plan and the outcomes of cells, and records which cells it requests. */
export class ExperimentContext {
  readonly plan: Plan;
  readonly requests: { cell: Cell; seed: number }[] = [];
  readonly #getOutcome: OutcomeGetter;

  constructor(plan: Plan, getOutcome: OutcomeGetter) {
    this.plan = plan;
    this.#getOutcome = getOutcome;
  }

  getOutcome<Result>(cell: Cell<Result>, seed = 1): Outcome<Result> {
    this.requests.push({ cell, seed });
    return this.#getOutcome(cell);
  }

  /** Returns undefined unless the cell is done. */
  getResult<Result>(cell: Cell<Result>): Result | undefined {
    const outcome = this.getOutcome(cell);
    return outcome.status === "done" ? outcome.result : undefined;
  }

  /** Requests one cell for each seed. */
  getSeededOutcomes<Params, Result>(
    job: Job<Params & { seed: number }, Result>,
    { label, params, ...options }: CellOptions<NoInfer<Omit<Params, "seed">>>,
  ): Outcome<Result>[] {
    return this.plan.seeds.map((seed) => {
      const seededParams = { ...params, seed } as Params & { seed: number };
      return this.getOutcome(
        new Cell(job, { ...options, label: `${label}, seed ${seed}`, params: seededParams }),
        seed,
      );
    });
  }
}

/**
 * Builds a table or a figure. It is called first with every cell pending, to list the cells to run, and then with
 * their outcomes. It must therefore request the same cells whatever their results.
 */
export type Experiment = (context: ExperimentContext) => Omit<Result, "id" | "failures">;

/** Maps each of `measures` to the value at the same index. */
export function keyByMeasure<Value>(
  measures: readonly string[],
  values: readonly Value[],
): Record<string, Value>;
export function keyByMeasure<Value>(
  measures: readonly string[],
  values?: readonly Value[],
): Record<string, Value> | undefined;
export function keyByMeasure<Value>(measures: readonly string[], values?: readonly Value[]) {
  return values && Object.fromEntries(values.map((value, index) => [measures[index], value]));
}

export function describeSizes(sizes: { train: number; test: number } | undefined): string {
  return sizes ? `${sizes.train} training and ${sizes.test} test examples` : "not prepared";
}
