// The worker thread of `openOnnxInWorker`. It replies to requests in order, and ends on an undefined message.
import { on } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { openOnnx } from "./session.ts";
import type { WorkerSessionData } from "./worker-session.ts";

const { model, options } = workerData as WorkerSessionData;
const predict = await openOnnx(model, options);
for await (const [inputs] of on(parentPort!, "message")) {
  if (!inputs) break;
  parentPort!.postMessage(await predict(inputs));
}
