import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { XinciError } from "@xinci/io";
import {
  BINDING_PACKAGE,
  checkTrainingPlatform,
  CONDA_DIRECTORY,
  findTensorFlow,
  getInstallPath,
  LIBRARY_VERSION,
} from "./locate.ts";
import { runCommand, type CommandResult } from "./run-command.ts";

const BINDING_VERSION = "4.22.0";
const CONDA_CLIENTS = ["micromamba", "mamba", "conda"];
const CPU_PACKAGES = [`libtensorflow=${LIBRARY_VERSION}=cpu*`];
/** cuda-nvcc-tools provides libdevice and ptxas, which libtensorflow needs but does not depend on. */
const CUDA_PACKAGES = [`libtensorflow=${LIBRARY_VERSION}=cuda*`, "cuda-nvcc-tools"];

type Report = (message: string) => void;

function checkSucceeded({ succeeded, log }: CommandResult, remedy: string): void {
  if (succeeded) return;
  throw new XinciError(
    "TENSORFLOW_INSTALL_FAILED",
    `${log}\nTensorFlow could not be installed, as shown above. ${remedy}`,
  );
}

/** Installs the CUDA build if there is an NVIDIA driver. Installs the CPU build otherwise, or if that fails. */
function installLibrary(condaClient: string, report: Report): void {
  const prefix = getInstallPath(CONDA_DIRECTORY);
  const createEnvironment = (packages: string[]) => {
    report(`Installing ${packages.join(" and ")} from conda-forge`);
    rmSync(prefix, { recursive: true, force: true });
    return runCommand(condaClient, [
      "create",
      "--yes",
      "--prefix",
      prefix,
      "--override-channels",
      "-c",
      "conda-forge",
      ...packages,
    ]);
  };
  if (runCommand("nvidia-smi", []).succeeded) {
    const { succeeded, log } = createEnvironment(CUDA_PACKAGES);
    if (succeeded) return;
    report(`${log}\nThe CUDA build could not be installed, as shown above. Training will use the CPU.`);
  }
  checkSucceeded(
    createEnvironment(CPU_PACKAGES),
    "Check that conda-forge is reachable and that the disk has free space.",
  );
}

function compileBinding(packageDirectory: string): void {
  mkdirSync(join(packageDirectory, "deps", "include"), { recursive: true });
  for (const path of ["lib", "include/tensorflow", "include/tsl", "include/xla"]) {
    symlinkSync(getInstallPath(CONDA_DIRECTORY, path), join(packageDirectory, "deps", path));
  }
  const nodeDirectory = dirname(dirname(process.execPath));
  const headerFlags = existsSync(join(nodeDirectory, "include", "node"))
    ? [`--nodedir=${nodeDirectory}`]
    : [];
  const builder = getInstallPath("node_modules", ".bin", "node-pre-gyp");
  checkSucceeded(
    runCommand(builder, ["rebuild", "--build-from-source", ...headerFlags], { cwd: packageDirectory }),
    "Compiling the binding needs Python 3, make and a C++ compiler.",
  );
}

/**
 * Installs the TensorFlow binding into the cache directory, unless one is found. It is compiled against
 * conda-forge's libtensorflow, which is faster than the version 2.9 that the binding downloads and supports Arm.
 */
export function installTensorFlow(report: Report): void {
  if (findTensorFlow()) return;
  checkTrainingPlatform();
  const directory = getInstallPath();
  const packageDirectory = getInstallPath("node_modules", BINDING_PACKAGE);
  rmSync(directory, { recursive: true, force: true });
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, "package.json"), "{}");

  report(`Installing ${BINDING_PACKAGE} into ${directory}`);
  checkSucceeded(
    runCommand(
      "npm",
      ["install", "--prefix", directory, "--ignore-scripts", `${BINDING_PACKAGE}@${BINDING_VERSION}`],
      { cwd: directory },
    ),
    "Check that npm can reach its registry.",
  );

  const condaClient = CONDA_CLIENTS.find((client) => runCommand(client, ["--version"]).succeeded);
  if (condaClient) {
    installLibrary(condaClient, report);
    report("Compiling the binding");
    compileBinding(packageDirectory);
  } else {
    report("No micromamba, mamba or conda found: the binding will download its own, older TensorFlow");
    checkSucceeded(
      runCommand(process.execPath, ["scripts/install.js", "gpu", "download"], { cwd: packageDirectory }),
      "Install micromamba (https://mamba.readthedocs.io) and run this again.",
    );
  }
}
