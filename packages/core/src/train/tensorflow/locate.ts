import { existsSync, globSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { getCachePath, XinciError } from "@xinci/io";

export const BINDING_PACKAGE = "@tensorflow/tfjs-node-gpu";
export const LIBRARY_VERSION = "2.19.1";
/** The name of the conda environment in the install directory. */
export const CONDA_DIRECTORY = "conda";
/** A file in the install directory, present if the last self-test passed only with the GPU hidden. */
export const GPU_DISABLED_FILE = "gpu-disabled";

export function getInstallPath(...segments: string[]): string {
  return getCachePath(`tensorflow-${LIBRARY_VERSION}`, ...segments);
}

export function checkTrainingPlatform(): void {
  const platform = `${process.platform}-${process.arch}`;
  if (platform === "linux-x64" || platform === "linux-arm64") return;
  throw new XinciError(
    "TENSORFLOW_PLATFORM_UNSUPPORTED",
    `Training needs TensorFlow's C library, which xinci can install on Linux only, not on ${platform}. ` +
      "Train in a Linux container or in WSL, then copy the model directory.",
    { details: { platform } },
  );
}

interface TensorFlowFiles {
  binding: string;
  /** The build's own libstdc++, which must be loaded before the system's. */
  preload?: string;
}

/** Searches the install directory, then the project's own packages. */
export function findTensorFlow(): TensorFlowFiles | undefined {
  const projectDirectories = createRequire(import.meta.url).resolve.paths(BINDING_PACKAGE) ?? [];
  for (const modulesDirectory of [getInstallPath("node_modules"), ...projectDirectories]) {
    const packageDirectory = join(modulesDirectory, BINDING_PACKAGE);
    const [binding] = globSync("lib/*/tfjs_binding.node", { cwd: packageDirectory }).sort();
    if (!binding) continue;
    const preload = join(packageDirectory, "deps", "lib", "libstdc++.so.6");
    return { binding: join(packageDirectory, binding), preload: existsSync(preload) ? preload : undefined };
  }
  return undefined;
}
