import { availableParallelism } from "node:os";
import type { ProcessOptions } from "@xinci/cell-runner";
import { installTensorFlow, getTensorFlowEnvironment } from "@xinci/core/train";
import { report } from "@xinci/terminal";

/** Installs TensorFlow if necessary, and returns the options for this machine's cell processes. */
export function prepareProcesses({
  folder: cellDirectory,
  processes,
}: {
  folder: string;
  processes: number;
}): ProcessOptions {
  installTensorFlow(report);
  const { TF_NUM_INTRAOP_THREADS = String(Math.ceil(availableParallelism() / processes)) } = process.env;
  return {
    jobs: new URL("jobs/index.js", import.meta.url),
    folder: cellDirectory,
    processes,
    env: {
      ...getTensorFlowEnvironment(),
      TF_NUM_INTRAOP_THREADS,
      OMP_NUM_THREADS: TF_NUM_INTRAOP_THREADS,
      // Otherwise the first process allocates all GPU memory.
      TF_FORCE_GPU_ALLOW_GROWTH: "true",
    },
  };
}
