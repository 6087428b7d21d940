import type { IncomingMessage } from "node:http";
import { checkLimit } from "../limits.ts";
import type { MemoryReservation } from "../memory-reservation.ts";

/** Returns the body in a buffer of its own, which can be transferred to another thread. */
export async function readBody(
  request: IncomingMessage,
  reservation: MemoryReservation,
): Promise<Uint8Array<ArrayBuffer>> {
  checkLimit("REQUEST_BODY_LIMIT", Number(request.headers["content-length"]));
  const chunks: Buffer[] = [];
  let byteCount = 0;
  // The socket must stay open after an error, so that the client receives the error response.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    checkLimit("REQUEST_BODY_LIMIT", (byteCount += chunk.length));
    reservation.reserve(chunk.length);
    chunks.push(chunk);
  }
  // Buffer.concat may return a slice of Node's buffer pool.
  return new Uint8Array(Buffer.concat(chunks));
}
