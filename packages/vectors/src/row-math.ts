// Arithmetic on many rows. They are copied, one tile at a time, into a small WebAssembly memory for the SIMD kernel.
import { createKernel, getEndOffset, type Kernel } from "./kernel.ts";
import { checkDimension, MAX_DIMENSION } from "./limits.ts";

/** A tile holds at least one row of any table. */
const TILE_VALUES = MAX_DIMENSION;

interface Workspace {
  kernel: Kernel;
  tile: Float32Array;
  operand: Float32Array;
  results: Float64Array;
}

let cachedWorkspace: Workspace | undefined;

/** Created on first use: converting a table needs no WebAssembly memory, which cannot be reserved under `ulimit -v`. */
function getWorkspace(): Workspace {
  if (cachedWorkspace) return cachedWorkspace;
  const { kernel, buffer } = createKernel(16 * (TILE_VALUES + 1));
  const tile = new Float32Array(buffer, 0, TILE_VALUES);
  const operand = new Float32Array(buffer, getEndOffset(tile), TILE_VALUES);
  const results = new Float64Array(buffer, getEndOffset(operand), TILE_VALUES);
  return (cachedWorkspace = { kernel, tile, operand, results });
}

function getTileRowCount(dimension: number): number {
  checkDimension(dimension);
  return Math.floor(TILE_VALUES / dimension);
}

function requireDimension(vector: Float32Array, dimension: number): Float32Array {
  if (vector.length === dimension) return vector;
  throw new RangeError(
    `One vector has ${vector.length} values and another ${dimension}. Give vectors of one table.`,
  );
}

/** Copying all the rows before any is used lets their cache misses overlap. */
function loadTile(rows: readonly Float32Array[], dimension: number): void {
  const { tile } = getWorkspace();
  for (let row = 0; row < rows.length; row++)
    tile.set(requireDimension(rows[row], dimension), row * dimension);
}

/** One double per row. `computeTile` stores those of the rows in `tile` in `results`. */
function mapRows(
  values: Float32Array,
  dimension: number,
  computeTile: (rowCount: number) => void,
): Float64Array {
  const { tile, results } = getWorkspace();
  const output = new Float64Array(values.length / dimension);
  for (let startRow = 0, rowCount = 0; startRow < output.length; startRow += rowCount) {
    rowCount = Math.min(getTileRowCount(dimension), output.length - startRow);
    tile.set(values.subarray(startRow * dimension, (startRow + rowCount) * dimension));
    computeTile(rowCount);
    output.set(results.subarray(0, rowCount), startRow);
  }
  return output;
}

/** Bit-identical to calling `norm` on each row. */
export function computeRowNorms(values: Float32Array, dimension: number): Float64Array {
  const { kernel, tile, results } = getWorkspace();
  return mapRows(values, dimension, (rowCount) =>
    kernel.computeNorms(tile.byteOffset, dimension, rowCount, results.byteOffset),
  );
}

/** Bit-identical to calling `dot` on each row and `vector`. */
export function computeRowProducts(values: Float32Array, vector: Float32Array): Float64Array {
  const { kernel, tile, operand, results } = getWorkspace();
  operand.set(vector);
  return mapRows(values, vector.length, (rowCount) =>
    kernel.multiplyRows(tile.byteOffset, vector.length, rowCount, operand.byteOffset, results.byteOffset),
  );
}

/** For each of `vectors`, its dot product with each of `rows`. */
export function crossProducts(
  vectors: readonly Float32Array[],
  rows: readonly Float32Array[],
): Float64Array[] {
  const { kernel, tile, operand, results } = getWorkspace();
  const products = vectors.map(() => new Float64Array(rows.length));
  const dimension = rows[0]?.length;
  for (let startRow = 0; startRow < rows.length; startRow += getTileRowCount(dimension)) {
    const tileRows = rows.slice(startRow, startRow + getTileRowCount(dimension));
    loadTile(tileRows, dimension);
    for (const [index, vector] of vectors.entries()) {
      operand.set(requireDimension(vector, dimension));
      kernel.multiplyRows(
        tile.byteOffset,
        dimension,
        tileRows.length,
        operand.byteOffset,
        results.byteOffset,
      );
      products[index].set(results.subarray(0, tileRows.length), startRow);
    }
  }
  return products;
}

/** The weighted sum of `count` rows, accumulated in doubles. The callbacks must not call this module's functions. */
export function computeWeightedSum(
  { count, dimension }: { count: number; dimension: number },
  getRow: (index: number) => Float32Array,
  getWeight: (index: number) => number,
): Float32Array {
  const { kernel, tile, results } = getWorkspace();
  const sum = results.subarray(0, dimension).fill(0);
  for (let index = 0; index < count; index++) {
    tile.set(getRow(index));
    kernel.addRow(sum.byteOffset, tile.byteOffset, dimension, getWeight(index));
  }
  return new Float32Array(sum);
}

/** Writes the unit vector from `centre` to each `vector / norm` into `output` in row-major order, and returns the distances. */
export function writeDirections(
  rows: readonly { vector: Float32Array; norm: number }[],
  centre: Float32Array,
  output: Float32Array,
): number[] {
  const { kernel, tile, operand } = getWorkspace();
  const dimension = centre.length;
  const distances = [];
  operand.set(centre);
  for (let startRow = 0; startRow < rows.length; startRow += getTileRowCount(dimension)) {
    const tileRows = rows.slice(startRow, startRow + getTileRowCount(dimension));
    loadTile(
      tileRows.map(({ vector }) => vector),
      dimension,
    );
    for (const [index, { norm }] of tileRows.entries()) {
      distances.push(
        kernel.centreRow(tile.byteOffset + 4 * index * dimension, dimension, norm, operand.byteOffset),
      );
    }
    output.set(tile.subarray(0, tileRows.length * dimension), startRow * dimension);
  }
  return distances;
}
