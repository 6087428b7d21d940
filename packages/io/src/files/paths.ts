import { lstatSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";

/** The absolute path that a write to `path` would reach, with every symbolic link resolved. The file need not exist. */
export function resolveCanonicalPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT" || dirname(path) === path) throw error;
  }
  const directory = resolveCanonicalPath(dirname(path));
  const candidate = join(directory, basename(path));
  if (!lstatSync(candidate, { throwIfNoEntry: false })?.isSymbolicLink()) return candidate;
  const target = readlinkSync(candidate);
  // `join` would collapse ".." in the target before the links that precede it are resolved.
  return resolveCanonicalPath(isAbsolute(target) ? target : `${directory}${sep}${target}`);
}

/** True if two paths name one file, existing or not, through any symbolic or hard link. */
export function isSameFile(firstPath: string, secondPath: string): boolean {
  return getFileIdentity(firstPath) === getFileIdentity(secondPath);
}

function getFileIdentity(path: string): string {
  try {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stats ? `${stats.dev}:${stats.ino}` : resolveCanonicalPath(path);
  } catch {
    // The read or write that follows reports why the path is invalid.
    return resolve(path);
  }
}

/** A path in the cache directory: `XINCI_CACHE`, or else `~/.cache/xinci`. Nothing is created. */
export function getCachePath(...segments: string[]): string {
  return join(process.env.XINCI_CACHE || join(homedir(), ".cache", "xinci"), ...segments);
}
