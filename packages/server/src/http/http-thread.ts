// The entry point of the HTTP thread. It does I/O only, so /api/health and the page respond while inference runs.
import { once } from "node:events";
import { createServer } from "node:http";
import { parentPort, workerData } from "node:worker_threads";
import { getRequestListener } from "@hono/node-server";
import type { HttpThreadOptions } from "../thread-messages.ts";
import { createApp } from "./app.ts";
import { RequestForwarder } from "./request-forwarder.ts";

/** Longer than the idle timeouts of clients and proxies, so that none reuses a connection as the server closes it. */
const KEEP_ALIVE_TIMEOUT_MS = 75_000;

const options: HttpThreadOptions = workerData;
const app = createApp(options, new RequestForwarder(parentPort!));
const server = createServer({ keepAliveTimeout: KEEP_ALIVE_TIMEOUT_MS }, getRequestListener(app.fetch));
// A failure to listen reaches the parent as the worker's "error" event.
await once(server.listen(options.port, options.host), "listening");
parentPort!.postMessage({ type: "listening", address: server.address() });
