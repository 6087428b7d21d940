import { accessSync, constants, existsSync, mkdirSync, readdirSync, renameSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { isSystemError, wrapWriteError, XinciError } from "../errors.ts";
import { resolveCanonicalPath } from "./paths.ts";
import { finalizeStagedEntry, StagingDirectory } from "./staging.ts";

export interface WriteDirectoryOptions {
  /** Selects the existing top-level entries to delete although `write` did not replace them. By default all are kept. */
  isObsolete?: (name: string) => boolean;
}

/**
 * Has `write` fill an empty directory, then moves the result to `path`, creating parents as needed.
 * An existing directory is updated by swapping its top-level entries, so it may be a mount point or the working
 * directory, and it keeps its mode and owner. It never holds both replaced and new entries.
 */
export async function writeDirectoryAtomically(
  path: string,
  write: (temporaryDirectory: string) => void | Promise<void>,
  { isObsolete = () => false }: WriteDirectoryOptions = {},
): Promise<void> {
  const { target, existingAncestor } = resolveTarget(path);
  try {
    using staging = new StagingDirectory(existingAncestor);
    const newDirectory = join(staging.path, "new");
    mkdirSync(newDirectory);
    await write(newDirectory);
    for (const entry of readdirSync(newDirectory, { recursive: true, withFileTypes: true })) {
      if (entry.isSymbolicLink()) continue;
      const stagedPath = join(entry.parentPath, entry.name);
      const stats = statSync(join(target, relative(newDirectory, stagedPath)), { throwIfNoEntry: false });
      await finalizeStagedEntry(stagedPath, stats?.isFile() === entry.isFile() ? stats : undefined);
    }
    if (existsSync(target)) return swapEntries(target, newDirectory, staging, isObsolete);
    mkdirSync(dirname(target), { recursive: true });
    renameSync(newDirectory, target);
  } catch (error) {
    throw isSystemError(error) ? wrapWriteError(path, error) : error;
  }
}

/** Synchronous, so that no signal handler can run between two renames. A failed rename undoes the earlier ones. */
function swapEntries(
  target: string,
  newDirectory: string,
  staging: StagingDirectory,
  isObsolete: (name: string) => boolean,
): void {
  const oldDirectory = join(staging.path, "old");
  mkdirSync(oldDirectory);
  const newNames = new Set(readdirSync(newDirectory));
  const oldNames = readdirSync(target).filter(
    (name) => name !== basename(staging.path) && (newNames.has(name) || isObsolete(name)),
  );
  const renames = [
    ...oldNames.map((name) => [join(target, name), join(oldDirectory, name)]),
    ...newNames.values().map((name) => [join(newDirectory, name), join(target, name)]),
  ];
  let renameCount = 0;
  try {
    for (; renameCount < renames.length; renameCount++)
      renameSync(renames[renameCount][0], renames[renameCount][1]);
  } catch (error) {
    try {
      for (const [source, destination] of renames.slice(0, renameCount).reverse())
        renameSync(destination, source);
    } catch (cause) {
      staging.retain();
      const message = `Cannot write ${target} or restore it. Move its previous files back from ${oldDirectory}.`;
      throw new XinciError("FILE_ERROR", message, { details: { file: target }, cause });
    }
    throw error;
  }
}

/** Throws the error that `writeDirectoryAtomically` would throw for `path`, so that a caller can fail before long work. */
export function checkDirectoryWritable(path: string): void {
  resolveTarget(path);
}

/** `existingAncestor` is the target itself if that exists. */
function resolveTarget(path: string): { target: string; existingAncestor: string } {
  try {
    const target = resolveCanonicalPath(path);
    let existingAncestor = target;
    while (!existsSync(existingAncestor)) existingAncestor = dirname(existingAncestor);
    if (!statSync(existingAncestor).isDirectory()) {
      throw new XinciError("FILE_NOT_DIRECTORY", "it is not a directory. Give the path of a directory.");
    }
    accessSync(existingAncestor, constants.W_OK);
    return { target, existingAncestor };
  } catch (error) {
    throw wrapWriteError(path, error);
  }
}
