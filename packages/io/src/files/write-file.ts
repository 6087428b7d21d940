import { accessSync, constants, renameSync, statSync, type Stats } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isSystemError, wrapWriteError, XinciError } from "../errors.ts";
import { writeChunks } from "../streams/write-chunks.ts";
import { isSameFile, resolveCanonicalPath } from "./paths.ts";
import { finalizeStagedEntry, StagingDirectory } from "./staging.ts";

/** Text, bytes, a stream of chunks, or a function that writes the file at the path that it is given. */
export type FileContent =
  string | Uint8Array | AsyncIterable<Uint8Array> | ((temporaryPath: string) => Promise<void>);

export interface OutputFile {
  path: string;
  content: FileContent;
  /** The permission bits of a file that does not exist yet. By default the umask decides. */
  mode?: number;
}

/** Replaces a file by rename, so that `path` always holds the old or the complete new content. */
export function writeFileAtomically(path: string, content: FileContent): Promise<void> {
  return writeFilesAtomically([{ path, content }]);
}

/**
 * Stages every file in order, then renames them in that order without yielding to the event loop. A failed write
 * or a handled signal replaces none of them; SIGKILL or a power failure between two renames replaces a prefix.
 */
export async function writeFilesAtomically(files: readonly OutputFile[]): Promise<void> {
  const targets = files.map(({ path }, index) => {
    const duplicate = files.slice(0, index).find((other) => isSameFile(other.path, path));
    if (!duplicate) return resolveTarget(path);
    const message = `it is the same file as the output ${duplicate.path}. Give each output its own path.`;
    throw wrapWriteError(path, new XinciError("OUTPUT_CONFLICT", message));
  });
  using stagingDirectories = new DisposableStack();
  const temporaryPaths: string[] = [];
  let index = 0;
  try {
    for (; index < files.length; index++) {
      const { target, stats } = targets[index];
      const staging = stagingDirectories.use(new StagingDirectory(dirname(target)));
      temporaryPaths.push(join(staging.path, basename(target)));
      await writeContent(temporaryPaths[index], files[index].content);
      await finalizeStagedEntry(temporaryPaths[index], stats, files[index].mode);
    }
    for (index = 0; index < files.length; index++) renameSync(temporaryPaths[index], targets[index].target);
  } catch (error) {
    throw isSystemError(error) ? wrapWriteError(files[index].path, error) : error;
  }
}

async function writeContent(path: string, content: FileContent): Promise<void> {
  if (typeof content === "string" || content instanceof Uint8Array) return writeFile(path, content);
  if (typeof content !== "function") return writeChunks(path, content);
  await writeFile(path, "");
  await content(path);
}

/** Throws the error that `writeFileAtomically` would throw for `path`, so that a caller can fail before long work. */
export function checkWritable(path: string): void {
  resolveTarget(path);
}

/** The file that a write to `path` replaces, and its status if it exists. */
function resolveTarget(path: string): { target: string; stats: Stats | undefined } {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory() || path.endsWith("/")) {
      throw new XinciError("FILE_IS_DIRECTORY", "it is a directory. Give the path of a file.");
    }
    if (stats && !stats.isFile()) {
      throw new XinciError("FILE_NOT_REGULAR", "it is not a regular file. Give the path of a file.");
    }
    const target = resolveCanonicalPath(path);
    const directory = dirname(target);
    if (!statSync(directory, { throwIfNoEntry: false })) {
      throw new XinciError("FILE_NOT_FOUND", `the directory ${directory} does not exist. Create it first.`);
    }
    accessSync(directory, constants.W_OK);
    if (stats) accessSync(target, constants.W_OK);
    return { target, stats };
  } catch (error) {
    throw wrapWriteError(path, error);
  }
}
