import { cleanEntries, type GlossaryEntry } from "@xinci/text";
import { expandAliases, listGlossaryWords } from "./aliases.ts";
import type { Embedder, Embedding, ExtendOptions, Extension } from "./embedder.ts";
import { loadForGlossary, type LoadForGlossaryOptions } from "./load-for-glossary.ts";
import { createOriginalRowFilter, getExtensionRows } from "./output/original-rows.ts";
import { createRecordedRow, hashContent, isRegularFile, readRecord } from "./output/row-record.ts";
import type { RecordedTable, TableOutput } from "./output/table-output.ts";
import { compareRows, type RecordedVectors, type TableChanges } from "./table-changes.ts";
import { MAX_VECTORS_IN_MEMORY, VectorSpool } from "./vector-spool.ts";
import { createExtendedSource } from "./word-vectors.ts";

export interface UpdateOptions {
  /** As for `loadForGlossary`. `vectors` may be the output itself. */
  load?: Omit<LoadForGlossaryOptions, "vectors" | "filterRow"> & { vectors?: string };
  extend?: ExtendOptions;
  /** Removes the rows that an earlier run wrote and that this run does not. */
  prune?: boolean;
}

export interface TableUpdate extends RecordedTable {
  /** Loaded with only the table's original rows. */
  embedder: Embedder;
  extension: Extension;
  changes: TableChanges;
}

/** An `Embedding` with the record that lets a later run replace its file, for `TableOutput.write`. */
export function recordEmbedding({ table, vectors }: Embedding): RecordedTable {
  const rows = expandAliases(vectors).map(({ word, vector }) => createRecordedRow(word, vector));
  return { table, record: { command: "embed", rows } };
}

/**
 * Extends the original rows of a table with `glossary`, for `output.write`. Rows that an earlier run wrote are
 * neither evidence nor treated as known words, so the result does not depend on earlier glossaries.
 */
export async function prepareUpdate(
  output: TableOutput,
  glossary: readonly GlossaryEntry[],
  { load = {}, extend, prune = false }: UpdateOptions = {},
): Promise<TableUpdate> {
  const source = { path: load.vectors, limit: load.limit };
  output.checkNotTruncated(source);
  const { embedder, entries, previousRows } = await loadOriginalRows(output, cleanEntries(glossary), load);
  await output.checkReplaceable(listGlossaryWords(entries), { retainedTable: embedder.fullTable, source });
  const extension = await embedder.extend(entries, extend);
  const entryHashes = hashEntries(entries);
  const currentRows: RecordedVectors = new Map(
    extension.rows.map((row) => {
      const recordedRow = createRecordedRow(row.word, row.vector, embedder.table.get(row.word));
      return [{ ...recordedRow, entryHash: entryHashes.get(row.word) }, row];
    }),
  );

  // A previous row whose word is now in `kept` replaced an original row, which is restored.
  const currentWords = new Set([...extension.rows.map(({ word }) => word), ...extension.kept]);
  const retainedRows = prune ? [] : [...previousRows.keys()].filter(({ word }) => !currentWords.has(word));
  const { added = [], replaced = [] } = Object.groupBy(
    retainedRows.map((row) => previousRows.get(row)!),
    (_, index) => (retainedRows[index].original === undefined ? "added" : "replaced"),
  );
  return {
    table: createExtendedSource(extension.table, { added, replaced }),
    record: { command: "extend", rows: [...currentRows.keys(), ...retainedRows] },
    source,
    embedder,
    extension,
    changes: compareRows(previousRows, currentRows, retainedRows),
  };
}

async function loadOriginalRows(
  output: TableOutput,
  glossary: readonly GlossaryEntry[],
  options: NonNullable<UpdateOptions["load"]>,
): Promise<{ embedder: Embedder; entries: readonly GlossaryEntry[]; previousRows: RecordedVectors }> {
  const { vectors: path, limit, onWarning } = options;
  // A pipe has no record of its own, but it may carry the output's rows.
  const readInputRecord = (inputPath: string) =>
    isRegularFile(inputPath) && inputPath !== output.path ? readRecord(inputPath, options) : output.record;
  const recordedRows = path === undefined ? [] : getExtensionRows(await readInputRecord(path));
  const previousRows: RecordedVectors = new Map();
  let spool: VectorSpool | undefined;
  // A streamed table passes through the filter on every read.
  const filterRow = createOriginalRowFilter(recordedRows, (row, vector) => {
    if (recordedRows.length > MAX_VECTORS_IN_MEMORY) spool ??= new VectorSpool(vector.length);
    previousRows.getOrInsertComputed(
      row,
      ({ word }) => spool?.appendRow({ word, vector }) ?? { word, vector: vector.slice() },
    );
  });
  const { embedder, entries } = await loadForGlossary(glossary, {
    ...options,
    filterRow: recordedRows.length > 0 ? filterRow : undefined,
  });

  const matchedWords = new Set(previousRows.keys().map(({ word }) => word));
  const staleWords = new Set(
    recordedRows
      .map(({ word }) => word)
      .filter((word) => !matchedWords.has(word) && embedder.table.has(word)),
  );
  if (staleWords.size > 0 && limit === undefined) {
    onWarning?.(
      `${path}: ${staleWords.size} of the rows that xinci wrote have been modified since, such as ${staleWords.values().next().value}. They now count as original rows.`,
    );
  }
  return { embedder, entries, previousRows };
}

/** The hash of each entry's texts, by its word and by its aliases. */
function hashEntries(entries: readonly GlossaryEntry[]): Map<string, string> {
  const hashes = new Map<string, string>();
  for (const { word, definitions, examples = [], aliases = [] } of entries) {
    const entryHash = hashContent(JSON.stringify([word, definitions, examples]));
    hashes.set(word, entryHash);
    for (const alias of aliases) hashes.getOrInsert(alias, entryHash);
  }
  return hashes;
}
