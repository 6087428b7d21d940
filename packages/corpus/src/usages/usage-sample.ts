/**
 * A bottom-k sample: the `capacity` distinct texts with the lowest priorities. When a priority is a hash of its
 * text, the sample is uniform, has no duplicates and does not depend on the order of the texts.
 */
export class UsageSample {
  /** In ascending order of priority. */
  readonly texts: string[] = [];
  readonly #priorities: number[] = [];
  readonly #capacity: number;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** False if a text of this priority would not enter the sample, or is already in it. */
  acceptsPriority(priority: number): boolean {
    const maxPriority = this.#priorities[this.#capacity - 1] ?? Infinity;
    return priority < maxPriority && !this.#priorities.includes(priority);
  }

  /** Call only if `acceptsPriority(priority)`. */
  addText(text: string, priority: number): void {
    const index = this.#priorities.findLastIndex((other) => other < priority) + 1;
    this.#priorities.splice(index, 0, priority);
    this.texts.splice(index, 0, text);
    if (this.texts.length <= this.#capacity) return;
    this.#priorities.pop();
    this.texts.pop();
  }
}
