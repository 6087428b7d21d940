import { statSync } from "node:fs";
import { dirname } from "node:path";
import { checkWritable, isSameFile, resolveCanonicalPath, XinciError } from "@xinci/io";
import { describeTable } from "@xinci/vectors";
import { isRegularFile, RECORD_EXTENSION } from "./row-record.ts";

/** Paths by their description, such as "the glossary". */
export type FileRoles = Readonly<Record<string, string | readonly string[] | undefined>>;

const SAMPLED_ROW_COUNT = 3;

/** Throws unless `path` is writable and, through any link, is none of `otherFiles` and inside none of them. */
export function checkDistinctOutput(path: string, otherFiles: FileRoles): void {
  checkWritable(path);
  const canonicalPath = resolveCanonicalPath(path);
  const throwConflict = (relation: string): never => {
    throw new XinciError("OUTPUT_CONFLICT", `${path} ${relation}. Write to another file.`, {
      details: { file: path },
    });
  };
  if (canonicalPath.endsWith(RECORD_EXTENSION)) throwConflict("has the extension of a table's record");
  for (const [role, paths = []] of Object.entries(otherFiles)) {
    for (const otherPath of [paths].flat()) {
      if (isSameFile(path, otherPath)) throwConflict(`is also ${role}, which would be lost`);
      if (isInsideDirectory(canonicalPath, otherPath))
        throwConflict(`is inside the directory that is read as ${role}`);
    }
  }
}

function isInsideDirectory(canonicalPath: string, directory: string): boolean {
  const parent = dirname(canonicalPath);
  return parent !== canonicalPath && (isSameFile(parent, directory) || isInsideDirectory(parent, directory));
}

/** Throws if the file that a report or a word list would replace is a vector table. */
export async function checkNotTable(path: string): Promise<void> {
  if (!isRegularFile(path)) return;
  const description = await describeTable(path, { limit: SAMPLED_ROW_COUNT }).catch(() => undefined);
  // A list of words and counts parses as a table of dimension 1.
  if (description && description.dimension > 1)
    throw createProtectedError(path, "it is a vector table, which would be lost.");
}

/** Throws unless `path` is absent, empty, or a glossary with examples and no definitions, as word discovery writes it. */
export async function checkUndefinedGlossary(path: string): Promise<void> {
  if (!hasContent(path)) return;
  const { readGlossary } = await import("@xinci/text");
  const isReplaceable = await readGlossary(path, { allowMissingDefinitions: true }).then(
    (entries) => entries.every(({ definitions, examples }) => definitions.length === 0 && examples),
    (error: XinciError) => error.code === "GLOSSARY_EMPTY",
  );
  if (!isReplaceable)
    throw createProtectedError(path, "it has definitions or other content, which would be lost.");
}

export function hasContent(path: string): boolean {
  return (statSync(path, { throwIfNoEntry: false })?.size ?? 0) > 0;
}

export function createProtectedError(path: string, reason: string, cause?: unknown): XinciError {
  return new XinciError("OUTPUT_PROTECTED", `Cannot replace ${path}: ${reason}`, {
    details: { file: path },
    cause,
  });
}
