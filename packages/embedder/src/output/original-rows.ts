import { decodeFloats } from "@xinci/io";
import { replaceSpacesWithUnderscores, type ReadOptions } from "@xinci/vectors";
import { hashVector, readRecord, type RecordedRow, type RowRecord } from "./row-record.ts";

export type RowFilter = NonNullable<ReadOptions["filterRow"]>;

/** The suffix that a word2vec writer appends to a word with spaces if its underscore spelling is taken. */
const COLLISION_SUFFIX = /_\d+$/;

/**
 * A `filterRow` that reverts the recorded rows: it drops an appended row and restores a replaced one. A row whose
 * vector differs from the record is original, so a stale record cannot affect it.
 */
export function createOriginalRowFilter(
  recordedRows: readonly RecordedRow[],
  onMatch?: (row: RecordedRow, vector: Float32Array) => void,
): RowFilter {
  const rowsByWord = new Map<string, RecordedRow[]>();
  for (const row of recordedRows) {
    for (const word of new Set([row.word, replaceSpacesWithUnderscores(row.word)]))
      rowsByWord.getOrInsert(word, []).push(row);
  }

  function findCandidates(word: string): RecordedRow[] | undefined {
    const rows = rowsByWord.get(word);
    if (rows || !word.includes("_")) return rows;
    const joinedWord = word.replace(COLLISION_SUFFIX, "");
    const collidingRows = rowsByWord.get(joinedWord) ?? [];
    const hasCollision = new Set(collidingRows.map((row) => row.word)).size > 1;
    return hasCollision ? collidingRows.filter((row) => row.word !== joinedWord) : undefined;
  }

  return (word, vector) => {
    const candidates = findCandidates(word);
    if (!candidates) return true;
    const hash = hashVector(vector);
    const matches = candidates.filter((row) => row.hash === hash);
    const row = matches.find((match) => match.word === word) ?? matches[0];
    if (!row) return true;
    const original = row.original === undefined ? undefined : Buffer.from(row.original, "base64");
    if (original && original.length !== vector.byteLength) return true;
    onMatch?.(row, vector);
    if (original) vector.set(decodeFloats(original, "F32"));
    return original !== undefined;
  };
}

/** The rows that `extend` wrote. The output of `embed`, used as a table, has only original rows. */
export function getExtensionRows(record: RowRecord | undefined): RecordedRow[] {
  return record?.command === "extend" ? record.rows : [];
}

/** A `filterRow` under which the table at `path` reads as it did before any `extend`. Undefined if it has no record. */
export async function readOriginalRowFilter(
  path: string,
  options: Pick<ReadOptions, "onWarning"> = {},
): Promise<RowFilter | undefined> {
  const rows = getExtensionRows(await readRecord(path, options));
  return rows.length > 0 ? createOriginalRowFilter(rows) : undefined;
}
