import { afterEach, expect, it, vi } from "vitest";
import { formatDuration, ProgressBar } from "./progress-bar.ts";
import { warn } from "./stderr.ts";

afterEach(() => vi.restoreAllMocks());

/** The output of ten steps of `stepMs` each. */
function runBar(stepMs: number, isTTY: boolean, afterStep = (_done: number) => {}): string[] {
  const written = [];
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const stderr = { isTTY, columns: 80, write: (text) => written.push(text) };
  vi.spyOn(process, "stderr", "get").mockReturnValue(stderr as never);
  const bar = new ProgressBar("embedding");
  for (let done = 0; done <= 10; done++, now += stepMs) {
    bar.update(done, 10);
    afterStep(done);
  }
  return written;
}

it("logs nothing for a short task, and an occasional line for a long one", () => {
  expect(runBar(100, false)).toEqual([]);
  expect(runBar(3000, false)).toEqual(["embedding [############------------] 5/10, 15s left\n"]);
});

it("redraws one line on a terminal, and clears it for a warning and at the end", () => {
  const written = runBar(1000, true, (done) => done === 1 && warn("odd"));
  expect(written.slice(0, 3)).toEqual([
    "\rembedding [##----------------------] 1/10, 9s left\x1b[K",
    "\r\x1b[K",
    "warning: odd\n",
  ]);
  expect(written.at(-1)).toBe("\r\x1b[K");
});

it("writes durations in two units at most", () => {
  expect([59.4, 59.6, 3725].map(formatDuration)).toEqual(["59s", "1m 0s", "1h 2m"]);
});
