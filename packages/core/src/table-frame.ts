import { XinciError } from "@xinci/io";
import { z } from "zod";
import type { ModelFolder } from "./model-directory.ts";

export const NORMALIZER_FILE = "table.json";

const FINGERPRINT_ROW_COUNT = 8;
/** A row rounded to two decimals or to int8 has at least this cosine to the original. */
const MIN_MATCHING_COSINE = 0.99;
/** The root mean square of a transformed vector's values. */
const TARGET_RMS = 0.4;

const storedSchema = z.object({
  mean: z.array(z.number()),
  scale: z.number().positive(),
  fingerprint: z.array(z.object({ word: z.string(), vector: z.array(z.number()) })),
});

/** The part of a `VectorTable` that a `TableFrame` reads. */
interface Table {
  readonly dimension: number;
  readonly words: readonly string[];
  row(index: number): Float32Array;
  get(word: string): Float32Array | undefined;
}

/** The part of a `Lexicon` that a `TableFrame` is fitted on. */
interface TableStatistics {
  readonly table: Table;
  /** The mean of the unit-normalised rows. */
  readonly mean: Float32Array;
  /** The typical norm of a unit-normalised row minus `mean`. */
  readonly centredNorm: number;
  /** Row indices, most frequent word first. */
  readonly common: Int32Array | Uint32Array;
}

function computeDotProduct(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index] * b[index];
  return sum;
}

const computeNorm = (vector: ArrayLike<number>) => Math.sqrt(computeDotProduct(vector, vector));

/**
 * Normalises the vectors of one table for a table-specific model. It also stores a fingerprint of frequent
 * rows, which identifies the table after it is converted, extended or truncated.
 */
export class TableFrame {
  readonly #stored: z.infer<typeof storedSchema>;
  readonly #mean: Float32Array;

  private constructor(stored: z.infer<typeof storedSchema>) {
    this.#stored = stored;
    this.#mean = Float32Array.from(stored.mean);
  }

  static of({ table, mean, common: frequentRows, centredNorm }: TableStatistics): TableFrame {
    return new TableFrame({
      mean: [...mean],
      scale: (TARGET_RMS * Math.sqrt(table.dimension)) / centredNorm,
      fingerprint: Array.from(frequentRows.subarray(0, FINGERPRINT_ROW_COUNT), (row) => ({
        word: table.words[row],
        vector: [...table.row(row)],
      })),
    });
  }

  static async read(model: ModelFolder): Promise<TableFrame> {
    return new TableFrame(await model.json(NORMALIZER_FILE, storedSchema));
  }

  get dimension(): number {
    return this.#mean.length;
  }

  /** The typical norm of the result of `transform`. */
  get typicalNorm(): number {
    return TARGET_RMS * Math.sqrt(this.dimension);
  }

  /** Scales `vector` to unit norm, subtracts the mean, and scales the result to `typicalNorm`. */
  transform(vector: Float32Array, output: Float32Array = new Float32Array(this.dimension)): Float32Array {
    const [mean, scale, inverseNorm] = [this.#mean, this.#stored.scale, 1 / (computeNorm(vector) || 1)];
    for (let index = 0; index < mean.length; index++)
      output[index] = (vector[index] * inverseNorm - mean[index]) * scale;
    return output;
  }

  inverseTransform(vector: Float32Array): Float32Array {
    const inverseScale = 1 / this.#stored.scale;
    return this.#mean.map((mean, index) => mean + inverseScale * vector[index]);
  }

  /** Throws unless this is the table that the model was trained on. */
  check({ table }: { table: Table }, model: ModelFolder): void {
    const presentRows = this.#stored.fingerprint.filter(({ word }) => table.get(word));
    const mismatchedRows = presentRows.filter(({ word, vector }) => {
      const [expected, actual] = [Float32Array.from(vector), table.get(word)!];
      return !(
        computeDotProduct(expected, actual) >=
        MIN_MATCHING_COSINE * computeNorm(expected) * computeNorm(actual)
      );
    });
    let reason: string;
    if (table.dimension !== this.dimension)
      reason = `that one has ${this.dimension} dimensions and this one ${table.dimension}`;
    else if (presentRows.length === 0) reason = "this one lacks its most frequent words";
    else if (mismatchedRows.length > presentRows.length / 2)
      reason = `the vector of ${mismatchedRows[0].word} differs`;
    else return;
    throw new XinciError(
      "MODEL_TABLE_MISMATCH",
      `${model.path} was trained on another table: ${reason}. Use that table, or train a model for this one.`,
      { details: { file: model.path, method: model.manifest.method } },
    );
  }

  toJSON(): unknown {
    return this.#stored;
  }
}
