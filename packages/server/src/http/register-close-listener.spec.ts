import { EventEmitter } from "node:events";
import { expect, it, vi } from "vitest";
import { registerCloseListener } from "./register-close-listener.ts";

it("calls each listener once, including that of a pipelined response that never closes", () => {
  const socket = new EventEmitter();
  const responses = [0, 1].map(() => Object.assign(new EventEmitter(), { req: { socket } }));
  const listeners = responses.map(() => vi.fn<() => void>());
  responses.forEach((response, index) => registerCloseListener(response, listeners[index]));
  const getCallCounts = () => listeners.map(({ mock }) => mock.calls.length);
  responses[0].emit("close");
  expect(getCallCounts()).toEqual([1, 0]);
  socket.emit("close");
  responses[1].emit("close");
  expect(getCallCounts()).toEqual([1, 1]);
});
