import { dot, norm } from "@xinci/vectors";
import type { RecordedRow } from "./output/row-record.ts";
import type { WordVector } from "./word-vectors.ts";

export type RecordedVectors = Map<RecordedRow, WordVector>;

/** The words whose rows differ between the input table and the new table, and the other rows that xinci wrote. */
export interface TableChanges {
  added: string[];
  /** Original rows that `replaceBeyond` replaces for the first time. */
  replaced: string[];
  /** Rows of an earlier run whose entry was edited, or whose vector moved to a cosine below 0.99. */
  changed: string[];
  /** Rows of an earlier run whose vector moved less, because other entries changed. */
  refreshed: string[];
  /** Rows of an earlier run that get the identical vector. */
  unchanged: string[];
  /** Rows of an earlier run that are dropped or, if they replaced an original row, restored. */
  removed: string[];
  /** Rows of an earlier run that the glossary no longer yields. They stay because `prune` is not set. */
  retained: string[];
}

const MIN_REFRESHED_COSINE = 0.99;

export function compareRows(
  previousRows: RecordedVectors,
  currentRows: RecordedVectors,
  retainedRows: readonly RecordedRow[],
): TableChanges {
  const unmatchedRows = new Map(previousRows.keys().map((row) => [row.word, row]));

  function classifyRow(row: RecordedRow): keyof TableChanges {
    const previousRow = unmatchedRows.get(row.word);
    if (!previousRow) return row.original === undefined ? "added" : "replaced";
    if (previousRow.hash === row.hash) return "unchanged";
    const [before, after] = [previousRows.get(previousRow)!.vector, currentRows.get(row)!.vector];
    const cosine = dot(before, after) / (norm(before) * norm(after));
    return previousRow.entryHash === row.entryHash && cosine >= MIN_REFRESHED_COSINE
      ? "refreshed"
      : "changed";
  }

  const changes: TableChanges = {
    added: [],
    replaced: [],
    changed: [],
    refreshed: [],
    unchanged: [],
    removed: [],
    retained: [],
  };
  for (const row of currentRows.keys()) {
    changes[classifyRow(row)].push(row.word);
    unmatchedRows.delete(row.word);
  }
  for (const { word } of retainedRows) {
    changes.retained.push(word);
    unmatchedRows.delete(word);
  }
  return { ...changes, removed: [...unmatchedRows.keys()] };
}
