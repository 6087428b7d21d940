import { mkdtempSync, rmSync, type Stats } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";

const PERMISSION_BITS = 0o7777;
const UNCHANGED_ID = -1;
const activeDirectories = new Set<StagingDirectory>();

/**
 * A private directory in which output is written before it is renamed to its target. It is removed on disposal
 * or on process exit. A single temporary file is insufficient: a pending `open` can recreate it after the exit handler.
 */
export class StagingDirectory {
  readonly path: string;

  constructor(parentDirectory: string) {
    this.path = mkdtempSync(join(parentDirectory, ".xinci-tmp-"));
    if (activeDirectories.size === 0) process.on("exit", removeActiveDirectories);
    activeDirectories.add(this);
  }

  /** Cancels the removal. */
  retain(): void {
    activeDirectories.delete(this);
    if (activeDirectories.size === 0) process.off("exit", removeActiveDirectories);
  }

  [Symbol.dispose](): void {
    if (!activeDirectories.has(this)) return;
    this.retain();
    rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
  }
}

function removeActiveDirectories(): void {
  for (const directory of activeDirectories) directory[Symbol.dispose]();
}

/** Flushes a staged file or directory to disk, with the mode and, where permitted, the owner of the one that it replaces. */
export async function finalizeStagedEntry(
  path: string,
  replaced: Stats | undefined,
  defaultMode?: number,
): Promise<void> {
  // Windows flushes only a handle that is open for writing; POSIX opens a directory only for reading.
  await using file = await open(path, process.platform === "win32" ? "r+" : "r");
  if (replaced) {
    // Only root may change the owner. Other users may still set a group to which they belong.
    await file
      .chown(replaced.uid, replaced.gid)
      .catch(() => file.chown(UNCHANGED_ID, replaced.gid))
      .catch(() => {});
  }
  const mode = replaced?.mode ?? defaultMode;
  // Some file systems reject any `chmod`, so it is called only to make a change.
  if (mode !== undefined && ((await file.stat()).mode ^ mode) & PERMISSION_BITS)
    await file.chmod(mode & PERMISSION_BITS);
  await file.sync();
}
