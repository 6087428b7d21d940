import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { domainToASCII } from "node:url";
import type { Embedder } from "@xinci/embedder";
import { XinciError } from "@xinci/io";
import { createWorker } from "./create-worker.ts";
import { dispatchRequests } from "./dispatch-requests.ts";
import { InferenceScheduler } from "./inference-scheduler.ts";
import { MAX_BYTES_IN_FLIGHT } from "./limits.ts";
import { createFreeByteCounter } from "./memory-reservation.ts";
import { describeApi } from "./openapi.ts";
import { ROUTES } from "./routes/index.ts";
import type { HealthAnswer } from "./schemas.ts";
import type { HttpThreadOptions } from "./thread-messages.ts";
import { VERSION } from "./version.ts";

export interface ServerOptions {
  /** The address to listen on. The default is loopback. */
  host?: string;
  /** The default is any free port. */
  port?: number;
  /** Host names that clients may use, in addition to `host`, localhost and IP addresses. */
  allowedHosts?: readonly string[];
  /**
   * For a table that `xinci extend` wrote: an embedder on its original rows only. It is used for inference, so that a
   * term's earlier vector is neither evidence nor kept.
   */
  originalEmbedder?: Embedder;
  onWarning?(message: string): void;
  /** Receives internal errors, whose details are withheld from clients. The default is `console.error`. */
  onError?(error: Error): void;
}

export interface RunningServer {
  /** Such as `http://127.0.0.1:8642`. */
  url: string;
  /** Stops listening, and aborts the requests in progress. */
  close(): Promise<void>;
}

const LOOPBACK_ADDRESS = /^(127\.|::1$|::ffff:127\.)/;
/** Browsers do not open wildcard addresses. */
const LOOPBACK_BY_WILDCARD: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };
const UNKNOWN_HOST = { code: "SERVER_HOST_UNAVAILABLE", cause: "this machine has no such address." };
const LISTEN_ERRORS: Record<string, typeof UNKNOWN_HOST | undefined> = {
  EADDRINUSE: { code: "SERVER_PORT_IN_USE", cause: "another program is using the port." },
  EACCES: { code: "SERVER_PORT_DENIED", cause: "permission was denied, as it usually is below port 1024." },
  EADDRNOTAVAIL: UNKNOWN_HOST,
  ENOTFOUND: UNKNOWN_HOST,
};

/**
 * Serves the API and the page, and resolves once the model and the search index are ready. HTTP runs in a worker
 * thread. Inference runs on the calling thread, which owns `embedder`, so the table is not copied.
 */
export async function startServer(
  embedder: Embedder,
  {
    host = "127.0.0.1",
    port = 0,
    allowedHosts = [],
    originalEmbedder,
    onWarning,
    onError = console.error,
  }: ServerOptions = {},
): Promise<RunningServer> {
  // Node treats an empty host, such as an unset shell variable, as the wildcard address.
  if (host.trim() === "") {
    throw new XinciError(
      "SERVER_HOST_EMPTY",
      "The host is empty. Give an address, such as 127.0.0.1 or 0.0.0.0.",
    );
  }
  const hostnames = [domainToASCII(host), ...allowedHosts.map(parseHostname)].filter(Boolean);
  const scheduler = new InferenceScheduler(embedder, originalEmbedder);
  await scheduler.warmUp();

  const { size, dimension } = embedder.table;
  const health: HealthAnswer = { status: "ok", version: VERSION, table: { words: size, dimension } };
  const freeBytes = createFreeByteCounter(MAX_BYTES_IN_FLIGHT);
  const workerData: HttpThreadOptions = {
    host,
    port,
    allowedHosts: hostnames,
    freeBytes,
    staticBodies: { health: JSON.stringify(health), "openapi.json": JSON.stringify(describeApi(ROUTES)) },
    postRouteNames: ROUTES.map(({ name }) => name),
  };
  const httpThread = createWorker("./http/http-thread", { workerData });
  // Registered before the first message arrives: a request can follow the address in the same event-loop iteration.
  dispatchRequests(httpThread, { routes: ROUTES, scheduler, freeBytes, onError });
  const [{ address: bound }]: { address: AddressInfo }[] = await once(httpThread, "message").catch(
    (cause: NodeJS.ErrnoException) => {
      throw createListenError(host, port, cause);
    },
  );
  httpThread.on("error", onError);

  if (!LOOPBACK_ADDRESS.test(bound.address)) {
    onWarning?.(
      `anyone who can reach ${host} can use the server: it asks for no password and does not encrypt`,
    );
  }
  const address = LOOPBACK_BY_WILDCARD[bound.address] ?? bound.address;
  return {
    url: `http://${bound.family === "IPv6" ? `[${address}]` : address}:${bound.port}`,
    async close() {
      await httpThread.terminate();
    },
  };
}

function createListenError(host: string, port: number, error: NodeJS.ErrnoException): XinciError {
  const { code = "SERVER_LISTEN", cause = error.message } = LISTEN_ERRORS[error.code!] ?? {};
  return new XinciError(code, `Cannot listen on ${host}, port ${port}: ${cause}`, {
    details: { host, port },
    cause: error,
  });
}

function parseHostname(name: string): string {
  const hostname = /[/:*]/.test(name) ? "" : domainToASCII(name);
  if (hostname) return hostname;
  throw new XinciError(
    "SERVER_ALLOWED_HOST_INVALID",
    `"${name}" is not a host name. Give one such as vectors.example.org, with no scheme, port or wildcard.`,
    { details: { host: name } },
  );
}
