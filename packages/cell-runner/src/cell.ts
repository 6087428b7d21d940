import { hash } from "node:crypto";

/** The result of a completed cell, and the directory that contains its files. */
export interface CellOutput<Result = unknown> {
  result: Result;
  folder: string;
}

export interface JobContext {
  /** The cell's output directory. Files from an interrupted attempt, such as checkpoints, are preserved. */
  folder: string;
  /** The outputs of the cell's dependencies, keyed as in `CellOptions.needs`. */
  needs: Record<string, CellOutput>;
}

/** A named, versioned function. Its parameters and its result must be JSON values. */
export interface Job<Params = never, Result = unknown> {
  name: string;
  /** Increment it when the result for the same parameters changes. */
  version: number;
  run(params: Params, context: JobContext): Promise<Result>;
}

export interface CellOptions<Params> {
  /** Identifies the cell in progress reports and in the score file. It is not part of the key. */
  label: string;
  params: Params;
  /** The cell's dependencies, by name. */
  needs?: Record<string, Cell>;
  /** Expected run time, in any unit common to all cells. It is used to estimate the remaining time. */
  cost?: number;
}

/** Serialises `value` with sorted keys, so that property order does not affect the hash. */
function stringifyCanonicalJson(value: unknown): string {
  return JSON.stringify(value, (name, property: unknown) => {
    if (typeof property !== "object" || property === null) {
      // JSON would omit these or convert them to null, so that two different cells would have the same key.
      if (typeof property === "function" || (typeof property === "number" && !Number.isFinite(property)))
        throw new TypeError(`Cell parameters must be JSON values, but "${name}" is ${String(property)}.`);
      return property;
    }
    if (Array.isArray(property)) return property;
    if (Object.getPrototypeOf(property) !== Object.prototype)
      throw new TypeError(
        `Cell parameters must be JSON values, but "${name}" is a ${property.constructor.name}.`,
      );
    return Object.fromEntries(Object.entries(property).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

/** The serialisable description of a cell. It contains no path, so it is valid on any machine. */
export interface Task {
  key: string;
  label: string;
  job: string;
  version: number;
  params: unknown;
  /** The keys of the cell's dependencies. */
  needs: Record<string, string>;
}

const KEY_LENGTH = 20;

/** A cached task: a job with its parameters and dependencies. Its key is a hash of all three. */
export class Cell<Result = unknown, Params = unknown> {
  readonly task: Task;
  readonly needs: readonly Cell[];
  readonly cost: number;
  /** A phantom property that records the `Result` type. */
  declare readonly resultType?: Result;

  constructor(job: Job<Params, Result>, { label, params, needs = {}, cost = 1 }: CellOptions<Params>) {
    const inputs = {
      job: job.name,
      version: job.version,
      params,
      needs: Object.fromEntries(Object.entries(needs).map(([name, dependency]) => [name, dependency.key])),
    };
    const key = hash("sha256", stringifyCanonicalJson(inputs)).slice(0, KEY_LENGTH);
    this.task = { key, label, ...inputs };
    this.needs = Object.values(needs);
    this.cost = cost;
  }

  get key(): string {
    return this.task.key;
  }

  get label(): string {
    return this.task.label;
  }
}
