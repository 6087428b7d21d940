import { createFloatArray, type FloatArray } from "@xinci/core";
import type { Lexicon } from "@xinci/lexicon";
import { writeDirections } from "@xinci/vectors";

/** Writes the unit vectors of `rows` to `output`, in row-major order. */
export function writeUnitRows(
  { table, dimension }: Lexicon,
  rows: readonly number[],
  output: Float32Array,
): void {
  const vectors = rows.map((row) => ({ vector: table.row(row), norm: table.norms[row] }));
  writeDirections(vectors, new Float32Array(dimension), output);
}

export function stackUnitRows(lexicon: Lexicon, rows: readonly number[]): FloatArray {
  const matrix = createFloatArray(rows.length, lexicon.dimension);
  writeUnitRows(lexicon, rows, matrix.data);
  return matrix;
}
