import { Worker } from "node:worker_threads";
import type { Arrays, FloatArray, Outputs, Predict } from "../ops.ts";
import type { SessionOptions } from "./session.ts";

export interface WorkerSessionData {
  model: Uint8Array;
  options: SessionOptions<string>;
}

const IDLE_TIMEOUT_MS = 2000;

/**
 * Like `openOnnx`, but runs the model in a worker thread, so that the caller can prepare further batches meanwhile.
 * The buffers of the inputs are transferred, and become unusable. The thread starts on demand and ends when idle.
 */
export function openOnnxInWorker<Input extends string, Output extends string = never>(
  model: Uint8Array,
  options: SessionOptions<Output> = {},
): Predict<Input, NoInfer<Output>> {
  type Result = Outputs<Output, FloatArray>;
  const pendingRequests: PromiseWithResolvers<Result>[] = [];
  let worker: Worker | undefined;
  let idleTimer: NodeJS.Timeout | undefined;

  function stopWorker(): void {
    worker?.postMessage(undefined);
    worker = undefined;
  }

  function startWorker(): Worker {
    const workerData: WorkerSessionData = { model, options };
    const thread = new Worker(new URL("../../dist/onnx/session-thread.js", import.meta.url), {
      workerData,
      execArgv: [],
    });
    thread.on("message", (result: Result) => {
      pendingRequests.shift()!.resolve(result);
      if (pendingRequests.length > 0) return;
      thread.unref();
      idleTimer = setTimeout(stopWorker, IDLE_TIMEOUT_MS).unref();
    });
    thread.on("error", (error) => {
      worker = undefined;
      for (const { reject } of pendingRequests.splice(0)) reject(error);
    });
    return thread;
  }

  return (inputs: Arrays<Input>) => {
    clearTimeout(idleTimer);
    worker ??= startWorker();
    worker.ref();
    const buffers = Object.values<Arrays[string]>(inputs).map(({ data }) => data.buffer as ArrayBuffer);
    worker.postMessage(inputs, buffers);
    const request = Promise.withResolvers<Result>();
    pendingRequests.push(request);
    return request.promise;
  };
}
