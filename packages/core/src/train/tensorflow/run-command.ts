import { spawnSync, type SpawnSyncOptions } from "node:child_process";

const LOG_LINE_COUNT = 15;

export interface CommandResult {
  succeeded: boolean;
  stdout: string;
  /** The last lines of both output streams, for an error message. */
  log: string;
}

export function runCommand(
  command: string,
  args: string[],
  options?: Pick<SpawnSyncOptions, "cwd" | "env">,
): CommandResult {
  const { status, signal, stdout, stderr, error } = spawnSync(command, args, {
    ...options,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const output = error?.message ?? `${stdout}${stderr}${signal ? `\nTerminated by ${signal}` : ""}`;
  return {
    succeeded: status === 0,
    stdout,
    log: output.trim().split("\n").slice(-LOG_LINE_COUNT).join("\n"),
  };
}
