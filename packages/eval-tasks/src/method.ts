import type { GlossaryEntry } from "@xinci/text";
import type { VectorTable } from "@xinci/vectors";

/** A method that infers vectors for out-of-vocabulary (OOV) words, as the evaluation tasks call it. */
export interface WordMethod {
  name: string;
  /** Every word whose vector the method was trained to predict. A task rejects these as OOV words. */
  targets: readonly string[];
  /**
   * A vector in the table's space for each entry, or undefined where there is none. `table` lacks the
   * entries' words. Consecutive calls with the same words get the same `table` object, so indexes can be cached.
   */
  embed(entries: GlossaryEntry[], table: VectorTable): Promise<(Float32Array | undefined)[]>;
}

export interface SentenceEncoder {
  /** One vector for each sentence, all of the same dimension. */
  encode(sentences: readonly string[]): Promise<Float32Array[]>;
}

/** The baseline that gives OOV words no vector. */
export const LEFT_UNKNOWN: WordMethod = {
  name: "left unknown",
  targets: [],
  embed: async (entries) => entries.map(() => undefined),
};
