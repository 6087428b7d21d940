/** Runs one task at a time. Starting a task aborts the previous one, so a slow response never replaces a newer one. */
export class LatestTask {
  #controller = new AbortController();

  /** `onError` is not called for an aborted task. */
  async run(task: (signal: AbortSignal) => Promise<void>, onError: (error: unknown) => void): Promise<void> {
    this.abort();
    const { signal } = (this.#controller = new AbortController());
    try {
      await task(signal);
    } catch (error) {
      if (!signal.aborted) onError(error);
    }
  }

  abort(): void {
    this.#controller.abort();
  }
}
