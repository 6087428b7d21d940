import type { AddressInfo } from "node:net";
import type { ReadableStream } from "node:stream/web";
import type { ErrorBody } from "./api-error.ts";
import type { FreeByteCounter } from "./memory-reservation.ts";

/** The `workerData` of the HTTP thread. */
export interface HttpThreadOptions {
  host: string;
  port: number;
  allowedHosts: string[];
  freeBytes: FreeByteCounter;
  /** The JSON bodies of the GET routes, by route name. They are served without the inference thread. */
  staticBodies: Record<string, string>;
  /** The routes that are forwarded to the inference thread. */
  postRouteNames: string[];
}

export interface RouteRequest {
  routeName: string;
  query: Record<string, string | undefined>;
  contentType?: string;
  body: Uint8Array<ArrayBuffer>;
  /** The bytes that the HTTP thread reserved. The inference thread releases them. */
  reservedByteCount: number;
}

export interface RouteResponse {
  headers: Record<string, string>;
  body: Uint8Array<ArrayBuffer> | ReadableStream<Uint8Array>;
}

/**
 * From the HTTP thread. `listening` is the first message. `closed` follows each `request`, when the response has been
 * sent or the client has disconnected.
 */
export type HttpThreadMessage =
  | { type: "listening"; address: AddressInfo }
  | { type: "request"; requestId: number; request: RouteRequest }
  | { type: "closed"; requestId: number }
  | { type: "error"; error: Error };

/** From the inference thread: one for each `request`. */
export type InferenceThreadMessage = { requestId: number } & (
  { response: RouteResponse } | { error: ErrorBody }
);
