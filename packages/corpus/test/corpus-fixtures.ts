import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** A path in a directory that is removed after the test. */
export function createTemporaryPath(name: string) {
  const directory = mkdtempDisposableSync(join(tmpdir(), "xinci-corpus-"));
  onTestFinished(() => directory.remove());
  return join(directory.path, name);
}

export function writeCorpus(content: string[] | Uint8Array, name = "corpus.txt") {
  const path = createTemporaryPath(name);
  writeFileSync(path, Array.isArray(content) ? content.join("\n") : content);
  return path;
}
