import { existsSync } from "node:fs";
import {
  checkTrainingPlatform,
  CONDA_DIRECTORY,
  findTensorFlow,
  getInstallPath,
  GPU_DISABLED_FILE,
} from "./locate.ts";

export const HIDDEN_GPU_ENVIRONMENT = { CUDA_VISIBLE_DEVICES: "-1" };

/** The environment variables that a process needs from its start in order to load TensorFlow. */
export function getTensorFlowEnvironment(): Record<string, string> {
  const { LD_PRELOAD, XLA_FLAGS = "", TF_FORCE_GPU_ALLOW_GROWTH = "true" } = process.env;
  const cudaDirectory = getInstallPath(CONDA_DIRECTORY);
  return {
    XINCI_TENSORFLOW_READY: "1",
    LD_PRELOAD: [findTensorFlow()?.preload, LD_PRELOAD].filter(Boolean).join(":"),
    // By default glibc unmaps each large tensor when it is freed, so the next allocation causes page faults.
    MALLOC_MMAP_THRESHOLD_: String(2 ** 30),
    MALLOC_TRIM_THRESHOLD_: String(2 ** 32),
    // By default the first process reserves nearly all GPU memory.
    TF_FORCE_GPU_ALLOW_GROWTH,
    // The CUDA build compiles some kernels at run time, with nvvm/libdevice and bin/ptxas from this directory.
    ...(existsSync(getInstallPath(CONDA_DIRECTORY, "nvvm", "libdevice")) &&
      !XLA_FLAGS.includes("--xla_gpu_cuda_data_dir") && {
        XLA_FLAGS: `--xla_gpu_cuda_data_dir="${cudaDirectory}" ${XLA_FLAGS}`.trim(),
      }),
    ...(existsSync(getInstallPath(GPU_DISABLED_FILE)) && HIDDEN_GPU_ENVIRONMENT),
  };
}

/**
 * Call this first in a program that trains. It restarts the program in the same process with
 * `getTensorFlowEnvironment()`, and returns only after the restart.
 */
export async function relaunchForTensorFlow(): Promise<void> {
  if (process.env.XINCI_TENSORFLOW_READY) return;
  checkTrainingPlatform();
  const { execPath, execArgv, argv, env } = process;
  process.execve!(execPath, [execPath, ...execArgv, ...argv.slice(1)], {
    ...env,
    ...getTensorFlowEnvironment(),
  });
}
