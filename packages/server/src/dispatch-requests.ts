import type { Worker } from "node:worker_threads";
import { ApiError } from "./api-error.ts";
import type { InferenceScheduler } from "./inference-scheduler.ts";
import { MemoryReservation, type FreeByteCounter } from "./memory-reservation.ts";
import { parseJson, validateInput } from "./parse-request.ts";
import type { RequestContext, Route } from "./route.ts";
import type {
  HttpThreadMessage,
  InferenceThreadMessage,
  RouteRequest,
  RouteResponse,
} from "./thread-messages.ts";

const CLOSED_ERROR = new Error("The connection is closed.");

interface DispatchOptions {
  routes: readonly Route[];
  scheduler: InferenceScheduler;
  freeBytes: FreeByteCounter;
  onError(error: Error): void;
}

/** Handles the requests that `httpThread` forwards. Parsing and serialising happen here too, since both block. */
export function dispatchRequests(
  httpThread: Worker,
  { routes, scheduler, freeBytes, onError }: DispatchOptions,
): void {
  const openRequests = new Map<number, { controller: AbortController; reservation: MemoryReservation }>();

  function sendMessage(message: InferenceThreadMessage): void {
    const body = "response" in message && message.response.body;
    httpThread.postMessage(message, body ? [body instanceof Uint8Array ? body.buffer : body] : []);
  }

  async function handleRequest(requestId: number, request: RouteRequest): Promise<void> {
    const controller = new AbortController();
    const reservation = new MemoryReservation(freeBytes, request.reservedByteCount);
    openRequests.set(requestId, { controller, reservation });
    const { signal } = controller;
    const route = routes.find(({ name }) => name === request.routeName)!;
    try {
      const response = await runRoute(route, request, { scheduler, signal, reservation, onError });
      sendMessage({ requestId, response });
    } catch (error) {
      if (!(error instanceof ApiError) && !signal.aborted) onError(error as Error);
      sendMessage({ requestId, error: (error instanceof ApiError ? error : new ApiError("internal")).body });
    }
  }

  function closeRequest(requestId: number): void {
    const { controller, reservation } = openRequests.get(requestId)!;
    openRequests.delete(requestId);
    // An explicit reason avoids the stack trace of a new AbortError for every request.
    controller.abort(CLOSED_ERROR);
    reservation.release();
  }

  httpThread.on("message", (message: HttpThreadMessage) => {
    if (message.type === "request") void handleRequest(message.requestId, message.request);
    else if (message.type === "closed") closeRequest(message.requestId);
    else if (message.type === "error") onError(message.error);
  });
  httpThread.on("exit", () => openRequests.keys().forEach(closeRequest));
}

async function runRoute(
  route: Route,
  { query, contentType, body }: RouteRequest,
  context: RequestContext,
): Promise<RouteResponse> {
  const input = validateInput(route.inputSchema, route.acceptsFile ? query : parseJson(body, contentType));
  const result = await route.handleRequest(input, context, body);
  if (!route.responseSchema) return result as RouteResponse;
  return {
    headers: { "content-type": "application/json" },
    body: new TextEncoder().encode(JSON.stringify(result)),
  };
}
