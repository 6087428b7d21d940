import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempDisposableSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";

const XINCI_SCRIPT_PATH = fileURLToPath(new URL("../bin/xinci.js", import.meta.url));
export const TABLE = "5 3\n茶 1 0.1 0\n饮料 0.9 0.3 0\n汽车 0 1 0.1\n司机 0.1 0.9 0.3\n绿茶 1 0 0.2\n";
export const GLOSSARY = "奶茶：加奶的茶，一种饮料。\n網約車：司機接送的汽車。\n";
export const EXTEND_IN_PLACE = "extend terms.txt --vectors table.vec -o table.vec";

export type Workspace = ReturnType<typeof createWorkspace>;

/** Creates a temporary directory with table.vec, terms.txt and `files`, and functions that run xinci in it. */
export function createWorkspace(files: Record<string, string | Uint8Array> = {}) {
  const { path: cwd, remove } = mkdtempDisposableSync(join(tmpdir(), "xinci-cli-"));
  onTestFinished(remove);
  const readFile = (name: string) => readFileSync(join(cwd, name), "utf8");
  function writeFile(name: string, content: string | Uint8Array): void {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), content);
  }
  for (const [name, content] of Object.entries({ "table.vec": TABLE, "terms.txt": GLOSSARY, ...files }))
    writeFile(name, content);

  /** `shellPrefix` precedes the command in the shell, and may hold a ulimit, variables or a pipe. */
  const runXinci = (args: string, shellPrefix = "") =>
    spawnSync("bash", ["-c", `${shellPrefix} "$0" "$1" ${args}`, process.execPath, XINCI_SCRIPT_PATH], {
      cwd,
      encoding: "utf8",
    });

  return {
    cwd,
    readFile,
    writeFile,
    runXinci,
    /** Like `runXinci`, but fails the test unless the exit status is 0. */
    runSuccessfully(args: string, shellPrefix = "") {
      const result = runXinci(args, shellPrefix);
      expect(result.status, result.stderr).toBe(0);
      return result;
    },
    startXinci(args: string) {
      const child = spawn(process.execPath, [XINCI_SCRIPT_PATH, ...args.split(" ")], { cwd });
      onTestFinished(() => void child.kill());
      return child;
    },
    /** The content of every file by its relative path; null for a directory or a link. */
    takeSnapshot: () =>
      Object.fromEntries(
        readdirSync(cwd, { recursive: true, withFileTypes: true }).map((entry) => {
          const name = relative(cwd, join(entry.parentPath, entry.name));
          return [name, entry.isFile() ? readFile(name) : null];
        }),
      ),
  };
}

export async function waitForExit(child: ReturnType<Workspace["startXinci"]>) {
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  return { status, stderr };
}

/** Asserts that the command fails with one line that matches `message`, and changes no file. */
export function expectRejection(workspace: Workspace, args: string, message: RegExp, shellPrefix = "") {
  const filesBefore = workspace.takeSnapshot();
  const { status, stdout, stderr } = workspace.runXinci(args, shellPrefix);
  expect({ status, stdout, stderr }).toEqual({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/^error: .*\n$/),
  });
  expect(stderr).toMatch(message);
  expect(workspace.takeSnapshot()).toEqual(filesBefore);
}

export function getFirstColumn(output: string): string[] {
  return output
    .trimEnd()
    .split("\n")
    .map((line) => line.split(/[ \t]/)[0]);
}

/** The rows of a word2vec text table with a header. */
export function parseTable(content: string): Record<string, number[]> {
  const rows = content
    .trimEnd()
    .split("\n")
    .slice(1)
    .map((line) => line.split(" "));
  return Object.fromEntries(rows.map(([word, ...values]) => [word, values.map(Number)]));
}
