import { createHash } from "node:crypto";

/**
 * A seeded generator (sfc32). Each use names its own stream, such as `new Random(seed, "step", 12)`,
 * so a resumed run has no generator state to restore.
 */
export class Random {
  readonly #state: Int32Array;

  constructor(...stream: (string | number)[]) {
    const digest = createHash("sha256").update(JSON.stringify(stream)).digest();
    this.#state = Int32Array.from([0, 4, 8, 12], (offset) => digest.readInt32LE(offset));
  }

  /** Uniform in [0, 1). */
  next(): number {
    const state = this.#state;
    const result = state[0] + state[1] + state[3]++;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
    return (result >>> 0) / 2 ** 32;
  }

  nextInteger(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  nextNormal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  }

  shuffle<Item>(items: Iterable<Item>): Item[] {
    const result = [...items];
    for (let index = result.length - 1; index > 0; index--) {
      const swapIndex = this.nextInteger(index + 1);
      [result[index], result[swapIndex]] = [result[swapIndex], result[index]];
    }
    return result;
  }
}
