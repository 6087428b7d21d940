import { isMainThread } from "node:worker_threads";
import { XinciError } from "@xinci/io";

type Runtime = typeof import("@xinci/onnxruntime");

const SUPPORTED_PLATFORMS = ["linux-x64", "linux-arm64", "darwin-arm64", "win32-x64", "win32-arm64"];

/** The native library reads `ORT_DISABLE_TELEMETRY` from the process environment when it is initialised. */
async function disableTelemetry(): Promise<void> {
  if (isMainThread) {
    process.env.ORT_DISABLE_TELEMETRY = "1";
    return;
  }
  // A worker's process.env is a copy. An in-process inspector session opens no port, and interrupts a busy main thread.
  const { Session } = await import("node:inspector/promises");
  const session = new Session();
  session.connectToMainThread();
  // A pending inspector request does not keep the worker's event loop alive.
  using _keepAlive = setInterval(() => {}, 1000);
  await session.post("Runtime.evaluate", { expression: 'process.env.ORT_DISABLE_TELEMETRY = "1"' });
  session.disconnect();
}

async function importRuntime(): Promise<Runtime> {
  const platform = `${process.platform}-${process.arch}`;
  if (!SUPPORTED_PLATFORMS.includes(platform)) {
    throw new XinciError(
      "ONNX_PLATFORM_UNSUPPORTED",
      `ONNX Runtime has no build for ${platform}. Use one of ${SUPPORTED_PLATFORMS.join(", ")}, for example in a Linux container.`,
      { details: { platform, supported: SUPPORTED_PLATFORMS } },
    );
  }
  await disableTelemetry();
  try {
    return await import("@xinci/onnxruntime");
  } catch (cause) {
    throw new XinciError(
      "ONNX_RUNTIME_UNAVAILABLE",
      `ONNX Runtime failed to load on ${platform} (${(cause as Error).message.split("\n")[0]}). ` +
        "Delete node_modules/@xinci/onnxruntime and run npm install. " +
        "Linux needs glibc 2.28 or later, which Alpine lacks; Windows needs the Visual C++ runtime.",
      { details: { platform }, cause },
    );
  }
}

let runtime: Promise<Runtime> | undefined;

/** Loads ONNX Runtime on first use, with its telemetry disabled. */
export function loadRuntime(): Promise<Runtime> {
  return (runtime ??= importRuntime());
}
