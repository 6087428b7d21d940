import { hash } from "node:crypto";
import { statSync } from "node:fs";
import { open, type FileHandle } from "node:fs/promises";
import { resolveCanonicalPath, viewBytes, wrapReadError, XinciError } from "@xinci/io";

/** A row that xinci wrote. It identifies a table's row only if both the word and the vector's hash match. */
export interface RecordedRow {
  word: string;
  hash: string;
  /** The vector that this row replaced, as base64 of little-endian float32. Absent if the row was appended. */
  original?: string;
  /** The hash of the texts from which `extend` inferred the vector. */
  entryHash?: string;
}

/** Describes the rows of a table that xinci wrote. It is stored beside the table as JSON Lines. */
export interface RowRecord {
  /** `embed` writes a table of only new rows, and `extend` a table of original and new rows. */
  command: "embed" | "extend";
  /** Identifies the table file as it was written. Absent if the run was killed before it completed the record. */
  fingerprint?: string;
  /** The path, relative to the record, of another file of which the original rows are a complete copy. */
  source?: string;
  rows: RecordedRow[];
}

export const RECORD_EXTENSION = ".xinci";
const RECORD_FORMAT = 1;
const HASH_LENGTH = 16;
const ROWS_PER_CHUNK = 1024;

export function getRecordPath(tablePath: string): string {
  return resolveCanonicalPath(tablePath) + RECORD_EXTENSION;
}

export function hashContent(content: string | Uint8Array): string {
  return hash("sha256", content, "base64url").slice(0, HASH_LENGTH);
}

export function hashVector(vector: Float32Array): string {
  // Adding 0 maps -0 to 0, which some formats do not distinguish.
  return hashContent(viewBytes(vector.map((value) => value + 0)));
}

export function createRecordedRow(word: string, vector: Float32Array, original?: Float32Array): RecordedRow {
  return { word, hash: hashVector(vector), original: original && viewBytes(original).toBase64() };
}

export async function* encodeRecord({ rows, ...header }: RowRecord): AsyncGenerator<Uint8Array> {
  yield Buffer.from(`${JSON.stringify({ format: RECORD_FORMAT, ...header })}\n`);
  for (let start = 0; start < rows.length; start += ROWS_PER_CHUNK) {
    const lines = rows.slice(start, start + ROWS_PER_CHUNK).map((row) => `${JSON.stringify(row)}\n`);
    yield Buffer.from(lines.join(""));
  }
}

/** Returns undefined if the table has no record or, with a warning, a malformed one. */
export async function readRecord(
  tablePath: string,
  { onWarning }: { onWarning?: (message: string) => void } = {},
): Promise<RowRecord | undefined> {
  if (!isRegularFile(tablePath)) return undefined;
  const path = getRecordPath(tablePath);
  try {
    await using file = await open(path);
    return await parseRecord(file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    if (!(error instanceof SyntaxError)) throw wrapReadError(path, error);
    onWarning?.(
      `${path} is malformed (${error.message}), so every row of ${tablePath} is treated as original.`,
    );
    return undefined;
  }
}

/** False for a pipe and for a path that cannot be accessed. */
export function isRegularFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

async function parseRecord(file: FileHandle): Promise<RowRecord> {
  let record: RowRecord | undefined;
  for await (const line of file.readLines({ autoClose: false })) {
    if (line.trim() === "") continue;
    const fields = JSON.parse(line.trim()) ?? {};
    if (record) record.rows.push(parseRow(fields));
    else record = parseHeader(fields);
  }
  if (!record) throw new SyntaxError("the file is empty");
  return record;
}

function parseHeader({ format, command, fingerprint, source }: Record<string, unknown>): RowRecord {
  if (typeof format === "number" && format > RECORD_FORMAT) {
    throw new XinciError(
      "RECORD_FORMAT_NEWER",
      `it has format ${format}, and this release reads format ${RECORD_FORMAT}. Upgrade xinci.`,
      { details: { format } },
    );
  }
  if (format !== RECORD_FORMAT || (command !== "embed" && command !== "extend"))
    throw new SyntaxError("the first line is not a header");
  return {
    command,
    fingerprint: parseOptionalString(fingerprint),
    source: parseOptionalString(source),
    rows: [],
  };
}

function parseRow({ word, hash, original, entryHash }: Record<string, unknown>): RecordedRow {
  if (typeof word !== "string" || typeof hash !== "string")
    throw new SyntaxError("a row lacks its word or hash");
  return { word, hash, original: parseOptionalString(original), entryHash: parseOptionalString(entryHash) };
}

function parseOptionalString(value: unknown): string | undefined {
  if (value === undefined || typeof value === "string") return value;
  throw new SyntaxError("a field is not a string");
}
