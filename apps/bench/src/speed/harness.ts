import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { REPOSITORY_ROOT } from "../repository-root.ts";

/** One job, timed for xinci and for a peer in the same run. */
export interface Comparison {
  job: string;
  seconds: number;
  /** The time of each way to run the peer, by name. The ratio is against the fastest. */
  peerSeconds: Record<string, number>;
  /** The target ratio of the peer's time to xinci's; absent if the row is informational. */
  goal?: number;
  /** Other measurements, such as peak memory or the agreement between the two results. */
  note?: string;
}

export interface SuiteContext {
  dataDirectory: string;
  /** An empty directory, deleted after the suite. */
  temporaryDirectory: string;
}

/** The default export of each file in `suites/`. */
export type Suite = (context: SuiteContext) => AsyncIterable<Comparison>;

export const PEERS_DIRECTORY = join(REPOSITORY_ROOT, "tools", "peers");
/** The OpenBLAS variables would slow a peer down, and the others are set for TensorFlow. */
const EXCLUDED_VARIABLES = /^(OPENBLAS_CORETYPE|OPENBLAS_L2_SIZE|LD_PRELOAD|MALLOC_.*)$/;

/** The scripts in `gensim/` have their own environment, because gensim has no build for the current Python. */
function findPython(script: string): string {
  const [override, directory] = script.startsWith("gensim/")
    ? [process.env.XINCI_GENSIM_PYTHON, join(PEERS_DIRECTORY, "gensim")]
    : [process.env.XINCI_PYTHON, REPOSITORY_ROOT];
  const venvPython = join(directory, ".venv", "bin", "python");
  return override ?? (existsSync(venvPython) ? venvPython : (process.env.XINCI_PYTHON ?? "python3"));
}

/** Runs a Python script of `tools/peers/` and parses the last line of its output as JSON. */
export async function runPeer<Result>(script: string, args: readonly string[]): Promise<Result> {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !EXCLUDED_VARIABLES.test(name)),
  );
  const { stdout } = await promisify(execFile)(findPython(script), [join(PEERS_DIRECTORY, script), ...args], {
    env,
    maxBuffer: 2 ** 28,
  });
  return JSON.parse(stdout.trimEnd().split("\n").at(-1)!) as Result;
}

/** Returns the shortest wall time of `runCount` calls, in seconds. */
export async function timeFastestRun(runCount: number, callback: () => unknown): Promise<number> {
  let minSeconds = Infinity;
  for (let run = 0; run < runCount; run++) {
    const startTime = performance.now();
    await callback();
    minSeconds = Math.min(minSeconds, (performance.now() - startTime) / 1000);
  }
  return minSeconds;
}
