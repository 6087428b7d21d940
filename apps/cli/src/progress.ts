import { ProgressBar } from "@xinci/terminal";

type ProgressCallback = (doneCount: number, totalCount: number) => void;

export function createProgressCallback(label: string): ProgressCallback {
  const bar = new ProgressBar(label);
  return (doneCount, totalCount) => bar.update(doneCount, totalCount);
}

/** Takes byte counts and displays megabytes. */
export function createByteProgressCallback(label = "reading"): ProgressCallback {
  const updateProgress = createProgressCallback(`${label} (MB)`);
  return (doneBytes, totalBytes) => updateProgress(Math.floor(doneBytes / 1e6), Math.floor(totalBytes / 1e6));
}

/** Displays one bar for each `task`. */
export function createTaskProgressCallback(): (task: string, doneCount: number, totalCount: number) => void {
  const callbacks = new Map<string, ProgressCallback>();
  return (task, doneCount, totalCount) =>
    callbacks.getOrInsertComputed(task, createProgressCallback)(doneCount, totalCount);
}
