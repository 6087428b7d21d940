import { report, showStatus } from "./stderr.ts";

const BAR_WIDTH = 24;
const REDRAW_MS = 200;
const LOG_LINE_MS = 15_000;

export function formatDuration(seconds: number): string {
  const rounded = Math.round(seconds);
  if (rounded < 60) return `${rounded}s`;
  const minutes = Math.floor(rounded / 60);
  return minutes < 60 ? `${minutes}m ${rounded % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** A bar on a terminal, and an occasional line in a log. A short task shows neither. */
export class ProgressBar {
  readonly #label: string;
  #start: { time: number; done: number } | undefined;
  #lastDrawTime = performance.now();

  constructor(label: string) {
    this.#label = label;
  }

  update(done: number, total: number, note = ""): void {
    const now = performance.now();
    const { isTTY } = process.stderr;
    this.#start ??= { time: now, done };
    if (done >= total) {
      if (isTTY) showStatus("");
      return;
    }
    if (done === this.#start.done || now - this.#lastDrawTime < (isTTY ? REDRAW_MS : LOG_LINE_MS)) return;
    this.#lastDrawTime = now;
    const remainingSeconds = (((now - this.#start.time) / (done - this.#start.done)) * (total - done)) / 1000;
    const bar = "#".repeat((done / total) * BAR_WIDTH).padEnd(BAR_WIDTH, "-");
    const line =
      `${this.#label} [${bar}] ${done}/${total}, ${formatDuration(remainingSeconds)} left ${note}`.trimEnd();
    (isTTY ? showStatus : report)(line);
  }
}
