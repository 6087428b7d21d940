import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { getTensorFlowEnvironment, relaunchForTensorFlow } from "./environment.ts";
import { installTensorFlow } from "./install.ts";
import { getInstallPath } from "./locate.ts";
import { verifyTensorFlow } from "./verify.ts";

const installedModules = getInstallPath("node_modules");
let directory, messages;
const report = (message) => messages.push(message);

beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), "xinci-"));
  messages = [];
  vi.stubEnv("XINCI_CACHE", directory);
  mkdirSync(getInstallPath());
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  rmSync(directory, { recursive: true });
});

it("falls back to the CPU if a training step fails on the GPU, until a later step succeeds", () => {
  symlinkSync(installedModules, getInstallPath("node_modules"));
  const mockGpu = join(directory, "failing-gpu.cjs");
  writeFileSync(
    mockGpu,
    'if (process.env.CUDA_VISIBLE_DEVICES !== "-1") console.error("libdevice not found"), process.exit(1);',
  );
  vi.stubEnv("NODE_OPTIONS", `--require "${mockGpu}"`);
  verifyTensorFlow(report);
  expect(messages).toEqual([
    expect.stringMatching(/^libdevice not found\n.*failed on the GPU.*will use the CPU/),
  ]);
  expect(getTensorFlowEnvironment().CUDA_VISIBLE_DEVICES).toBe("-1");

  vi.stubEnv("NODE_OPTIONS", "");
  verifyTensorFlow(report);
  expect(messages[1]).toMatch(/^TensorFlow is ready: a training step ran on the [CG]PU$/);
  expect(getTensorFlowEnvironment()).not.toHaveProperty("CUDA_VISIBLE_DEVICES");
});

it("fails if a training step fails on the CPU too", () => {
  expect(() => verifyTensorFlow(report)).toThrow(expect.objectContaining({ code: "TENSORFLOW_UNAVAILABLE" }));
});

it("requests libdevice with the CUDA build, and installs the CPU build if that fails", () => {
  const log = join(directory, "log");
  const mockPrograms = {
    "nvidia-smi": "",
    npm: `/bin/mkdir -p node_modules/.bin && /bin/ln -s /bin/true node_modules/.bin/node-pre-gyp`,
    micromamba: `echo "$*" >> "${log}"; case "$*" in *=cuda*) echo "no CUDA build"; exit 1;; esac`,
  };
  for (const [name, script] of Object.entries(mockPrograms)) {
    writeFileSync(join(directory, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  vi.stubEnv("PATH", directory);
  installTensorFlow(report);
  expect(readFileSync(log, "utf8")).toMatch(/=cuda\* cuda-nvcc-tools\n.*=cpu\*\n$/);
  expect(messages).toContainEqual(expect.stringMatching(/^no CUDA build\n.*will use the CPU/));
});

it("points XLA at libdevice and enables memory growth, unless the user has set either", () => {
  vi.stubEnv("XLA_FLAGS", undefined);
  vi.stubEnv("TF_FORCE_GPU_ALLOW_GROWTH", undefined);
  mkdirSync(getInstallPath("conda/nvvm/libdevice"), { recursive: true });
  expect(getTensorFlowEnvironment()).toMatchObject({
    XLA_FLAGS: `--xla_gpu_cuda_data_dir="${getInstallPath("conda")}"`,
    TF_FORCE_GPU_ALLOW_GROWTH: "true",
  });
  vi.stubEnv("XLA_FLAGS", "--xla_gpu_cuda_data_dir=/opt/cuda");
  vi.stubEnv("TF_FORCE_GPU_ALLOW_GROWTH", "false");
  expect(getTensorFlowEnvironment()).not.toHaveProperty("XLA_FLAGS");
  expect(getTensorFlowEnvironment().TF_FORCE_GPU_ALLOW_GROWTH).toBe("false");
});

it.each(["darwin", "win32"])("refuses to install or relaunch on %s", async (platform) => {
  vi.spyOn(process, "platform", "get").mockReturnValue(platform);
  vi.stubEnv("XINCI_TENSORFLOW_READY", "");
  vi.stubEnv("PATH", directory);
  const expected = expect.objectContaining({ code: "TENSORFLOW_PLATFORM_UNSUPPORTED" });
  expect(() => installTensorFlow(report)).toThrow(expected);
  await expect(relaunchForTensorFlow()).rejects.toThrow(expected);
});
