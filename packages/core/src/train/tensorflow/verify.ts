import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { XinciError } from "@xinci/io";
import { getTensorFlowEnvironment, HIDDEN_GPU_ENVIRONMENT } from "./environment.ts";
import { getInstallPath, GPU_DISABLED_FILE } from "./locate.ts";
import { runCommand, type CommandResult } from "./run-command.ts";

const SELF_TEST = join(import.meta.dirname, `self-test${extname(import.meta.filename)}`);

/** Uses a child process, because a CUDA failure can abort it. Log level 1 includes the warning about libdevice. */
function runSelfTest(overrides?: Record<string, string>): CommandResult {
  const env = { ...process.env, ...getTensorFlowEnvironment(), TF_CPP_MIN_LOG_LEVEL: "1", ...overrides };
  return runCommand(process.execPath, [SELF_TEST], { env });
}

/** Runs a training step. If it succeeds only with the GPU hidden, later runs use the CPU until the next call. */
export function verifyTensorFlow(report: (message: string) => void): void {
  const markerPath = getInstallPath(GPU_DISABLED_FILE);
  rmSync(markerPath, { force: true });
  const result = runSelfTest();
  if (result.succeeded)
    return report(`TensorFlow is ready: a training step ran on the ${result.stdout.trim()}`);

  const cpuResult = runSelfTest(HIDDEN_GPU_ENVIRONMENT);
  const remedy = `To reinstall TensorFlow, delete ${getInstallPath()} and run \`xinci-train setup\`.`;
  if (!cpuResult.succeeded) {
    throw new XinciError(
      "TENSORFLOW_UNAVAILABLE",
      `${cpuResult.log}\nA training step failed, as shown above. ${remedy}`,
    );
  }
  mkdirSync(getInstallPath(), { recursive: true });
  writeFileSync(markerPath, `${result.log}\n`);
  report(
    `${result.log}\nA training step failed on the GPU, as shown above, and succeeded on the CPU. ` +
      `Training will use the CPU until \`xinci-train setup\` succeeds on the GPU. ${remedy}`,
  );
}
