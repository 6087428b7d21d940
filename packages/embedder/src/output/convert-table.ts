import { listTablePaths, readExcerpt, type ReadOptions, type TableSource } from "@xinci/vectors";
import { isRegularFile, readRecord } from "./row-record.ts";
import { isCompleteFile, type RecordedTable, type TableOutput } from "./table-output.ts";

/** A longer table is read twice, because the output's header must count the distinct words. */
const MAX_ROWS_IN_MEMORY = 200_000;

/** Reads a table and its record for `output.write`. A truncated or piped table may not replace a different table. */
export async function prepareConversion(
  output: TableOutput,
  input: string | TableSource,
  options: ReadOptions = {},
): Promise<RecordedTable> {
  const source = { path: typeof input === "string" ? input : undefined, limit: options.limit };
  output.checkNotTruncated(source);
  const record = source.path === undefined ? undefined : await readRecord(source.path, options);
  const table =
    typeof input === "string"
      ? (await readExcerpt(input, { ...options, head: MAX_ROWS_IN_MEMORY })).whole
      : input;
  const isComplete = typeof input === "string" ? isCompleteFile(source) : source.limit === undefined;
  // A matrix without its vocabulary file was written by another program, and may be a model's weights.
  if (!isComplete || !listTablePaths(output.path).every(isRegularFile))
    await output.checkReplaceable([], { retainedTable: table });
  return { table, record: record && { command: record.command, rows: record.rows }, source };
}
