import type { ServerResponse } from "node:http";
import type { MessagePort } from "node:worker_threads";
import { ApiError } from "../api-error.ts";
import type {
  HttpThreadMessage,
  InferenceThreadMessage,
  RouteRequest,
  RouteResponse,
} from "../thread-messages.ts";
import { registerCloseListener } from "./register-close-listener.ts";

/** The HTTP thread's connection to the inference thread. */
export class RequestForwarder {
  readonly #port: MessagePort;
  readonly #resolvers = new Map<number, (message: InferenceThreadMessage) => void>();
  #nextRequestId = 0;

  constructor(port: MessagePort) {
    this.#port = port;
    port.on("message", (message: InferenceThreadMessage) => {
      this.#resolvers.get(message.requestId)!(message);
      this.#resolvers.delete(message.requestId);
    });
  }

  async forwardRequest(request: RouteRequest, outgoing: ServerResponse): Promise<RouteResponse> {
    const requestId = this.#nextRequestId++;
    const { promise, resolve } = Promise.withResolvers<InferenceThreadMessage>();
    this.#resolvers.set(requestId, resolve);
    this.#sendMessage({ type: "request", requestId, request }, [request.body.buffer]);
    registerCloseListener(outgoing, () => this.#sendMessage({ type: "closed", requestId }));
    const message = await promise;
    if ("error" in message) throw new ApiError(message.error.code, message.error);
    return message.response;
  }

  reportError(error: Error): void {
    this.#sendMessage({ type: "error", error });
  }

  #sendMessage(message: HttpThreadMessage, transferList: ArrayBuffer[] = []): void {
    this.#port.postMessage(message, transferList);
  }
}
