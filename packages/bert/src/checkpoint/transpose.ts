import { createFloatArray, type FloatArray } from "@xinci/core";

/** Rows are copied in blocks of this size, so that writes fill complete cache lines. */
const BLOCK_ROWS = 16;

function transposeMatrix({ shape: [rowCount, columnCount], data }: FloatArray): FloatArray {
  const result = createFloatArray(columnCount, rowCount);
  for (let start = 0; start < rowCount; start += BLOCK_ROWS) {
    const end = Math.min(start + BLOCK_ROWS, rowCount);
    for (let column = 0; column < columnCount; column++) {
      for (let row = start; row < end; row++) {
        result.data[column * rowCount + row] = data[row * columnCount + column];
      }
    }
  }
  return result;
}

/** Converts a dense layer's weight between PyTorch's [out, in] and `Ops.linear`'s [in, out]. Other tensors pass through. */
export function transposeDenseWeight(name: string, array: FloatArray): FloatArray {
  return array.shape.length === 2 && !name.startsWith("embeddings.") ? transposeMatrix(array) : array;
}
