import type { ServerResponse } from "node:http";
import type { Socket } from "node:net";

const listenersBySocket = new WeakMap<Socket, Set<() => void>>();

/**
 * Calls `onClose` once, when the response or its socket closes. A pipelined response that is queued behind another
 * emits no "close" event if the client disconnects.
 */
export function registerCloseListener(response: ServerResponse, onClose: () => void): void {
  const { socket } = response.req;
  if (socket.destroyed) return onClose();
  const listeners = listenersBySocket.getOrInsertComputed(socket, () => {
    socket.once("close", () => listeners.forEach((listener) => listener()));
    return new Set();
  });
  const handleClose = (): void => {
    if (listeners.delete(handleClose)) onClose();
  };
  listeners.add(handleClose);
  response.once("close", handleClose);
}
