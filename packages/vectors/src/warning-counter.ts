import { formatCount } from "./errors.ts";

const MAX_EXAMPLES = 5;

/** Counts the occurrences of one problem and keeps the first examples, for a single warning. */
export class WarningCounter {
  count = 0;
  readonly #examples: string[] = [];

  add(example: string): void {
    if (this.count++ < MAX_EXAMPLES) this.#examples.push(example);
  }

  /** As in "2 duplicate words (a, b)". */
  formatSummary(noun: string): string {
    const ellipsis = this.count > MAX_EXAMPLES ? ", …" : "";
    return `${formatCount(this.count, noun)} (${this.#examples.join(", ")}${ellipsis})`;
  }
}
