import {
  createFloatArray,
  createIntArray,
  stackRows,
  type Arrays,
  type Sequences,
  type Tensor,
} from "@xinci/core";
import type { EagerOps } from "@xinci/core/train";
import type { TokenizedPair } from "./pairs.ts";
import type { MatcherSettings } from "./settings.ts";
import type { Vocabulary } from "./vocabulary.ts";

export const TOKEN_VECTORS = "tokens";

export type PairInput = "ids" | "lengths";

/** The first sentences, then the second ones, padded to at least `length`. */
export function collatePairInputs(pairs: readonly TokenizedPair<number>[], length = 0): Arrays<PairInput> {
  const sentences = [...pairs.map(({ first }) => first), ...pairs.map(({ second }) => second)];
  const ids = createIntArray(
    sentences.length,
    Math.max(length, ...sentences.map((sentence) => sentence.length)),
  );
  sentences.forEach((sentence, row) => ids.data.set(sentence, row * ids.shape[1]));
  return {
    ids,
    lengths: { shape: [sentences.length], data: Int32Array.from(sentences, (sentence) => sentence.length) },
  };
}

/** A batch as the models read it: 2 × `pairs` sentences, and one row for each distinct token. */
export class PairBatch {
  readonly pairs: number;
  /** The sequence length, including padding. */
  readonly length: number;
  readonly lengths: number[];
  /** The ids of each sentence's tokens. */
  readonly sentences: Int32Array[];
  /** The id of each row's token. */
  readonly tokens: number[];
  /** Each row's vector. */
  readonly vectors: Tensor;
  /** [sentences, length, 1]: 1 for a token, 0 for padding. */
  readonly mask: Tensor;
  readonly vocabulary: Vocabulary;
  readonly #ops: EagerOps;
  readonly #layout: Omit<Sequences, "rows">;

  constructor(
    ops: EagerOps,
    inputs: Record<PairInput, Tensor>,
    vocabulary: Vocabulary,
    { embeddings }: MatcherSettings,
  ) {
    const [count, length] = ops.getShape(inputs.ids);
    const ids = ops.readIntegers(inputs.ids);
    this.#ops = ops;
    this.vocabulary = vocabulary;
    this.pairs = count / 2;
    this.length = length;
    this.lengths = [...ops.readIntegers(inputs.lengths)];
    this.sentences = this.lengths.map((size, row) => ids.subarray(row * length, row * length + size));
    this.tokens = [...new Set(ids)];

    const rowIndices = new Map(this.tokens.map((id, row) => [id, row]));
    const indices = ops.constant({ shape: [count, length], data: ids.map((id) => rowIndices.get(id)!) });
    this.#layout = { indices, lengths: inputs.lengths };
    const mask = createFloatArray(count, length, 1);
    this.lengths.forEach((size, row) => mask.data.fill(1, row * length, row * length + size));
    this.mask = ops.constant(mask);

    const { shape } = vocabulary.vectors;
    this.vectors =
      embeddings === "dynamic"
        ? ops.gatherParameterRows(TOKEN_VECTORS, shape, { fill: 0 }, createIntTensor(ops, this.tokens))
        : ops.constant(
            stackRows(
              this.tokens.map((id) => vocabulary.rows[id]),
              shape[1],
            ),
          );
  }

  /** The sentences as indices into `rows`, which has one row per distinct token. */
  createSequences(rows: Tensor): Sequences {
    return { ...this.#layout, rows };
  }

  /** The row at each position, and zeros for padding: [sentences, length, width]. */
  gatherRows(rows: Tensor): Tensor {
    return this.#ops.mul(this.#ops.gather(rows, this.#layout.indices), this.mask);
  }

  /** The parts of `x` that belong to the first and to the second sentences. */
  splitPairs(x: Tensor, axis = 0): Tensor[] {
    return [0, this.pairs].map((start) => this.#ops.slice(x, axis, start, this.pairs));
  }
}

export function createIntTensor(ops: EagerOps, values: ArrayLike<number>, shape = [values.length]): Tensor {
  return ops.constant({ shape, data: Int32Array.from(values) });
}

export function getLastDimension(ops: EagerOps, x: Tensor): number {
  return ops.getShape(x).at(-1)!;
}
