import { expect, it } from "vitest";
import { createFreeByteCounter, MemoryReservation } from "./memory-reservation.ts";

it("rejects a reservation beyond the capacity, and frees each byte once", () => {
  const freeBytes = createFreeByteCounter(10);
  const [first, second] = [new MemoryReservation(freeBytes), new MemoryReservation(freeBytes)];
  first.reserve(3);
  first.reserve(3);
  expect(() => second.reserve(5)).toThrow(/Too many requests/);
  expect(freeBytes[0]).toBe(4n);
  first.release();
  first.release();
  first.reserve(2);
  expect(freeBytes[0]).toBe(10n);
});

it("transfers its bytes to another reservation", () => {
  const freeBytes = createFreeByteCounter(10);
  const source = new MemoryReservation(freeBytes);
  source.reserve(7);
  const target = new MemoryReservation(freeBytes, source.detach());
  source.release();
  expect(freeBytes[0]).toBe(3n);
  target.release();
  expect(freeBytes[0]).toBe(10n);
});
