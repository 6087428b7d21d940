import type { Cell, OutcomeGetter } from "@xinci/cell-runner";
import { ExperimentContext } from "./experiments/experiment.ts";
import { EXPERIMENTS } from "./experiments/index.ts";
import { describeMethodology } from "./methodology.ts";
import type { Plan } from "./plan.ts";
import type { Report } from "./report/result.ts";

/** The cell of an earlier method version, whose cached score is reported while the current cell is pending. */
export interface Fallback {
  cell: Cell;
  method: string;
  version: number;
}

/**
 * Lists the cells whose results the experiments `ids` display, ordered by seed so that every table gets its first seed
 * before any gets a second. `pattern` selects the cells for which it matches "experiment id: cell label".
 */
export function listCells(plan: Plan, ids: readonly string[], pattern?: RegExp): Cell[] {
  const requests = ids.flatMap((id) => {
    const context = new ExperimentContext(plan, () => ({ status: "pending" }));
    EXPERIMENTS[id](context);
    return context.requests.filter(({ cell }) => pattern?.test(`${id}: ${cell.label}`) ?? true);
  });
  return requests.sort((a, b) => a.seed - b.seed).map(({ cell }) => cell);
}

/** Finds, by cell label, the newest earlier version of each method for which `isCached` is true. */
export function findFallbacks(
  plan: Plan,
  ids: readonly string[],
  isCached: (cell: Cell) => boolean,
): Map<string, Fallback> {
  const currentKeys = new Set(listCells(plan, ids).map(({ key }) => key));
  const fallbacks = new Map<string, Fallback>();
  for (const [method, currentVersion] of Object.entries(plan.environment.methodVersions)) {
    for (let version = currentVersion - 1; version > 0; version--) {
      for (const cell of listCells(plan.overrideMethodVersion(method, version), ids))
        if (!currentKeys.has(cell.key) && isCached(cell))
          fallbacks.getOrInsert(cell.label, { cell, method, version });
    }
  }
  return fallbacks;
}

export function buildReport(
  plan: Plan,
  ids: readonly string[],
  getOutcome: OutcomeGetter,
  fallbacks: ReadonlyMap<string, Fallback> = new Map(),
): Report {
  const versionSummaries = new Set<string>();
  const results = ids.map((id) => {
    const versionNotes = new Set<string>();
    const failures = new Set<string>();
    const context = new ExperimentContext(plan, <Result>(cell: Cell<Result>) => {
      const outcome = getOutcome(cell);
      if (outcome.status === "failed") failures.add(`${cell.label}: ${outcome.error}`);
      const fallback = outcome.status === "pending" && fallbacks.get(cell.label);
      if (!fallback) return outcome;
      const { method, version } = fallback;
      const currentVersion = plan.environment.methodVersions[method];
      versionSummaries.add(
        `Tables that say so show version ${version} of the ${method} method, not the current version ${currentVersion}, and their claims are about that version.`,
      );
      versionNotes.add(
        `Scores of the ${method} method in this table were measured with its version ${version}. The current version, ${currentVersion}, has not been run on it.`,
      );
      return getOutcome(fallback.cell as Cell<Result>);
    });
    const result = EXPERIMENTS[id](context);
    return { id, ...result, notes: [...result.notes, ...versionNotes], failures: [...failures] };
  });
  return {
    title: "xinci benchmark: vector quality, and the experiments of the CTE and SEMTS-BERT papers",
    description: [plan.configuration.summary, ...versionSummaries].join(" "),
    methodology: describeMethodology(plan.configuration),
    results,
  };
}
