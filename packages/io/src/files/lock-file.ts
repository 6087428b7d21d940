import { closeSync, constants, fchmodSync, fstatSync, openSync, statSync, unlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { wrapWriteError } from "../errors.ts";
import { resolveCanonicalPath } from "./paths.ts";

export interface LockOptions {
  /** Called once if another holder has the lock, before waiting for it. */
  onWait?: () => void;
}

const POLL_MILLISECONDS = 50;
const SQLITE_BUSY = 5;
const OPEN_FLAGS = constants.O_RDWR | constants.O_CREAT | constants.O_NOFOLLOW;

/**
 * Waits for an exclusive advisory lock on `path`, which need not exist. Disposal or process exit releases it.
 * The lock is not reentrant.
 *
 * Node.js has no `flock`, so this takes the operating system's lock through an empty SQLite database beside the
 * file. The kernel releases it when the holder dies, so no timeout or process ID decides whether it is stale.
 */
export async function lockFile(path: string, { onWait }: LockOptions = {}): Promise<Disposable> {
  const { DatabaseSync } = await import("node:sqlite");
  try {
    const target = resolveCanonicalPath(path);
    const lockPath = join(dirname(target), `.${basename(target)}.xinci-lock`);
    for (;;) {
      using resources = new DisposableStack();
      const descriptor = resources.adopt(openSync(lockPath, OPEN_FLAGS), closeSync);
      // Other users who may write to the directory must be able to open it.
      ignoreErrors(() => fchmodSync(descriptor, 0o666));
      const database = resources.use(new DatabaseSync(lockPath));
      while (!tryLockDatabase(database)) {
        onWait?.();
        onWait = undefined;
        await sleep(POLL_MILLISECONDS);
      }
      // The previous holder unlinks the file before releasing it; a lock on an unlinked file excludes nobody.
      const linked = statSync(lockPath, { bigint: true, throwIfNoEntry: false });
      if (linked?.ino !== fstatSync(descriptor, { bigint: true }).ino) continue;

      const lock = resources.move();
      const releaseLock = (): void => lock.dispose();
      process.on("exit", releaseLock);
      lock.defer(() => {
        process.off("exit", releaseLock);
        // Windows cannot unlink an open file. The next holder reuses it.
        ignoreErrors(() => unlinkSync(lockPath));
      });
      return lock;
    }
  } catch (error) {
    throw wrapWriteError(path, error);
  }
}

function tryLockDatabase(database: DatabaseSync): boolean {
  try {
    database.exec("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
    return true;
  } catch (error) {
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return false;
    throw error;
  }
}

function ignoreErrors(action: () => void): void {
  try {
    action();
  } catch {}
}
