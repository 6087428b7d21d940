import type { z } from "zod";
import type { ErrorCode } from "./api-error.ts";
import type { InferenceScheduler } from "./inference-scheduler.ts";
import type { MemoryReservation } from "./memory-reservation.ts";
import type { RouteResponse } from "./thread-messages.ts";

export interface RequestContext {
  scheduler: InferenceScheduler;
  /** Aborted when the client disconnects. */
  signal: AbortSignal;
  /** Released when the response has been sent. */
  reservation: MemoryReservation;
  /** Reports a failure that occurs after `handleRequest` has returned. */
  onError(error: Error): void;
}

/** A POST operation. Both the request handling and the OpenAPI description are derived from it. */
export interface Route<Input = unknown, Output = unknown> {
  name: string;
  summary: string;
  /** The schema of the JSON body or, if `acceptsFile` is set, of the query. */
  inputSchema: z.ZodType<Input>;
  acceptsFile?: boolean;
  /** Absent if the response is a file, which `handleRequest` returns as a `RouteResponse`. */
  responseSchema?: z.ZodType<Output>;
  /** The descriptions of a file response's headers, by header name. */
  responseHeaders?: Record<string, { description: string; schema: object }>;
  /** In addition to the errors that are common to all routes. */
  errorCodes?: ErrorCode[];
  handleRequest(input: Input, context: RequestContext, body: Uint8Array): Promise<Output>;
}

export function defineRoute<Input, Output = RouteResponse>(
  route: Route<Input, Output>,
): Route<Input, Output> {
  return route;
}
