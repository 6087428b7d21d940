import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname, relative, resolve } from "node:path";
import {
  checkWritable,
  isSameFile,
  lockFile,
  quoteText,
  resolveCanonicalPath,
  writeFilesAtomically,
  XinciError,
  type FileContent,
  type LockOptions,
} from "@xinci/io";
import {
  checkOutputPath,
  createTableFiles,
  readRowBlocks,
  type TableSource,
  type WriteOptions,
} from "@xinci/vectors";
import { createProtectedError, hasContent } from "./check-output.ts";
import { findLostWord } from "./find-lost-word.ts";
import { createOriginalRowFilter } from "./original-rows.ts";
import { encodeRecord, getRecordPath, isRegularFile, readRecord, type RowRecord } from "./row-record.ts";

export interface TableOutputOptions extends LockOptions {
  /** Replaces the file even if rows that xinci did not write would be lost. */
  force?: boolean;
  onWarning?: (message: string) => void;
}

/** The input table of a command that writes its rows to the output. */
export interface SourceTable {
  /** Absent for the built-in table. */
  path?: string;
  limit?: number;
}

/** A table and the description of its new rows. */
export interface RecordedTable {
  table: TableSource;
  /** Absent if xinci wrote none of the rows. */
  record?: Pick<RowRecord, "command" | "rows">;
  source?: SourceTable;
}

export interface OutputFile {
  path: string;
  content: FileContent;
  /** The mode of the file if it is new. */
  mode?: number;
}

export interface WriteOutputOptions extends WriteOptions {
  /** Further files, such as a report. If any file cannot be written, none is replaced. */
  companionFiles?: readonly OutputFile[];
}

const FINGERPRINT_SAMPLE_BYTES = 2 ** 16;

/** A table file that is locked for replacement until disposal, together with its record. */
export class TableOutput implements Disposable {
  readonly path: string;
  /** The record of the existing file. */
  readonly record: RowRecord | undefined;
  readonly #options: TableOutputOptions;
  readonly #lock: Disposable;

  private constructor(
    path: string,
    record: RowRecord | undefined,
    options: TableOutputOptions,
    lock: Disposable,
  ) {
    this.path = path;
    this.record = record;
    this.#options = options;
    this.#lock = lock;
  }

  /** Waits for other writers of `path`. Call it before reading a table that may be the same file. */
  static async open(path: string, options: TableOutputOptions = {}): Promise<TableOutput> {
    checkOutputPath(path);
    checkWritable(getRecordPath(path));
    using resources = new DisposableStack();
    resources.use(await lockFile(path, options));
    return new TableOutput(path, await readRecord(path, options), options, resources.move());
  }

  [Symbol.dispose](): void {
    this.#lock[Symbol.dispose]();
  }

  /** Throws if `source` is this file and `source.limit` would truncate it. It reads no rows. */
  checkNotTruncated({ path, limit }: SourceTable): void {
    if (limit !== undefined && path !== undefined && isSameFile(path, this.path))
      this.#throwUnlessForced(
        `it is also the input table, whose rows after the first ${limit} would be lost.`,
      );
  }

  /**
   * Throws if the existing file has a row that xinci did not write and that is not in `retainedTable`, the rows of
   * `source` that the new table keeps.
   */
  async checkReplaceable(
    glossaryWords: readonly string[],
    { retainedTable, source }: { retainedTable?: TableSource; source?: SourceTable } = {},
  ): Promise<void> {
    if (this.#options.force || !hasContent(this.path)) return;
    if (
      (isCompleteFile(source) && isSameFile(source.path, this.path)) ||
      (await this.#isReproducible(source))
    )
      return;
    const existingBlocks = readRowBlocks(this.path, {
      reuse: true,
      filterRow: createOriginalRowFilter(this.record?.rows ?? []),
    });
    const lostWord = await findLostWord(existingBlocks, retainedTable, glossaryWords).catch(
      (error: unknown) => {
        if (!(error instanceof XinciError) || error.details.file !== this.path) throw error;
        this.#throwUnlessForced(
          "it exists and is not a table that xinci wrote, so its content would be lost.",
          error,
        );
      },
    );
    if (lostWord !== undefined)
      this.#throwUnlessForced(`it is a table with rows that would be lost, such as ${quoteText(lostWord)}.`);
  }

  /** Replaces the table, its record and `companionFiles`. */
  async write(
    { table, record, source }: RecordedTable,
    { companionFiles = [], ...options }: WriteOutputOptions = {},
  ): Promise<void> {
    if (table.size === 0 && hasContent(this.path))
      this.#throwUnlessForced(
        "no word has a vector, so the existing table would be replaced by an empty one.",
      );
    const files = [...createTableFiles(this.path, table, options), ...companionFiles];
    if (!record) return writeFilesAtomically(files);
    // The record is renamed first and lists both tables' rows, so it is valid whichever table a crash leaves.
    // Rows from `embed` are original rows to `extend`, so a record of the other command is not carried over.
    const previousRows = this.record?.command === record.command ? this.record.rows : [];
    await writeFilesAtomically([
      this.#createRecordFile({ ...record, rows: [...record.rows, ...previousRows] }),
      ...files,
    ]);
    await this.#completeRecord(record, source).catch((error: Error) =>
      this.#options.onWarning?.(`${error.message} The table was written, and its record is valid.`),
    );
  }

  async #completeRecord(record: RowRecord, source: SourceTable | undefined): Promise<void> {
    const isCopy = isCompleteFile(source) && !isSameFile(source.path, this.path);
    const recordDirectory = dirname(getRecordPath(this.path));
    await writeFilesAtomically([
      this.#createRecordFile({
        ...record,
        fingerprint: await computeFingerprint(this.path),
        source: isCopy ? relative(recordDirectory, resolveCanonicalPath(source.path)) : undefined,
      }),
    ]);
  }

  #createRecordFile(record: RowRecord): OutputFile {
    // A new record lists the table's words, so it gets the table's permissions.
    const mode = statSync(this.path, { throwIfNoEntry: false })?.mode;
    return { path: getRecordPath(this.path), content: encodeRecord(record), mode };
  }

  /** True if the record alone shows that replacing the file with the rows of `source` loses no original row. */
  async #isReproducible(source: SourceTable | undefined): Promise<boolean> {
    const { record } = this;
    if (!record || record.fingerprint !== (await computeFingerprint(this.path))) return false;
    if (record.command === "embed") return true;
    if (record.source === undefined || !isCompleteFile(source)) return false;
    const copiedPath = resolve(dirname(getRecordPath(this.path)), record.source);
    return isRegularFile(copiedPath) && !isSameFile(copiedPath, this.path);
  }

  #throwUnlessForced(reason: string, cause?: unknown): void {
    if (!this.#options.force) throw createProtectedError(this.path, reason, cause);
  }
}

/** False for a pipe and for a truncated table, whose relation to the output is unknown. */
export function isCompleteFile(source: SourceTable | undefined): source is { path: string } {
  return source?.path !== undefined && source.limit === undefined && isRegularFile(source.path);
}

/** A hash of a file's size and of its first and last bytes. Unlike a modification time, it survives a copy. */
async function computeFingerprint(path: string): Promise<string> {
  await using file = await open(path);
  const { size } = await file.stat();
  const hash = createHash("sha256").update(String(size));
  const buffer = Buffer.alloc(Math.min(size, FINGERPRINT_SAMPLE_BYTES));
  for (const position of [0, size - buffer.length])
    hash.update((await file.read({ buffer, position })).buffer);
  return hash.digest("base64url");
}
