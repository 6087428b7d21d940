import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { REPOSITORY_ROOT } from "../../repository-root.ts";

export interface Run {
  /** The wall time of the process. */
  seconds: number;
  peakMegabytes: number;
  stdout: string;
}

const PEAK_MEMORY_HOOK = `data:text/javascript,process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS))`;

/** Runs a script as a user would, without the allocator settings that this process has for TensorFlow. */
async function runNode(script: string, args: readonly string[]): Promise<Run> {
  const start = performance.now();
  // The shell is an intermediate process, because a direct child's maxRSS includes this process's memory.
  const { stdout, stderr } = await promisify(execFile)(
    "sh",
    ["-c", '"$@"; exit $?', "sh", process.execPath, "--import", PEAK_MEMORY_HOOK, script, ...args],
    {
      env: { PATH: process.env.PATH, TMPDIR: process.env.TMPDIR, HOME: process.env.HOME },
      maxBuffer: 2 ** 28,
    },
  );
  const kibibytes = Number(/^peak (\d+)$/m.exec(stderr)![1]);
  return {
    seconds: (performance.now() - start) / 1000,
    peakMegabytes: Math.round(kibibytes * 1024e-6),
    stdout,
  };
}

/** Returns the fastest of `runCount` runs of the CLI. */
export async function runXinci(args: readonly string[], runCount = 1): Promise<Run> {
  const results = [];
  while (results.length < runCount)
    results.push(await runNode(join(REPOSITORY_ROOT, "apps/cli/bin/xinci.js"), args));
  return results.reduce((a, b) => (a.seconds <= b.seconds ? a : b));
}

/** Runs a job of time-library.ts in a separate process. */
export async function runLibrary<Result>(job: string, ...paths: string[]): Promise<Result> {
  const { stdout } = await runNode(fileURLToPath(new URL("time-library.js", import.meta.url)), [
    job,
    ...paths,
  ]);
  return JSON.parse(stdout) as Result;
}
