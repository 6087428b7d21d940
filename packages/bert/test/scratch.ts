import { mkdtempDisposableSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

/** Returns a function that creates empty directories, which are deleted after the file's tests. */
export function useScratchDirectories() {
  const root = mkdtempDisposableSync(join(tmpdir(), "bert-"));
  afterAll(() => root.remove());
  return () => mkdtempSync(join(root.path, "case-"));
}
