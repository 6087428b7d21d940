import { createKernel, getEndOffset, roundUpToMultiple, type Kernel } from "../kernel.ts";
import type { VectorTable } from "../vector-table.ts";
import { dot, invertNorm, norm } from "./dot.ts";
import type { Match } from "./nearest-search.ts";
import { findTopKIndices } from "./find-top-k-indices.ts";
import { quantiseQuery } from "./quantise-query.ts";

const BLOCK_ROWS = 128;
const VECTOR_BYTES = 16;
const GROUP_PLANES = 8;
/** The sign bits select this many candidates per requested row, and the int8 index reranks them. */
const SHORTLIST_FACTOR = 11;
const MIN_SHORTLIST = 384;
/** A query reads the same number of axes in any table, so beyond this dimension the shortlist grows. */
const REFERENCE_DIMENSION = 300;
/** Cosines to the centre that differ by less than one in this many count as equal. */
const LEVELS = 2 ** 14;
const SAMPLED_ROWS = 256;
/** Keeps an estimate increasing in the sum when a query or a row is parallel to the centre. */
const MIN_SLOPE = 1e-9;

/** Each row's approximate rank by descending cosine, from a counting sort. */
function rankByCosine(cosines: Float32Array): Int32Array {
  const ranks = new Int32Array(cosines.length);
  const starts = new Int32Array(2 * LEVELS + 3);
  for (let index = 0; index < cosines.length; index++) {
    ranks[index] = (1 - Math.max(-1, Math.min(1, cosines[index]))) * LEVELS;
    starts[ranks[index] + 1]++;
  }
  for (let level = 1; level < starts.length; level++) starts[level] += starts[level - 1];
  for (let index = 0; index < cosines.length; index++) ranks[index] = starts[ranks[index]]++;
  return ranks;
}

/** The root-mean-square deviation of a sample of the unit rows from the centre, per axis. */
function computeAxisDeviations(table: VectorTable, rows: Int32Array, centre: Float32Array): Float32Array {
  const count = Math.min(SAMPLED_ROWS, rows.length);
  const squares = new Float32Array(centre.length);
  for (let index = 0; index < count; index++) {
    const rowIndex = rows[Math.floor((index * rows.length) / count)];
    const [row, scale] = [table.row(rowIndex), invertNorm(table.norms[rowIndex])];
    for (let axis = 0; axis < row.length; axis++) squares[axis] += (row[axis] * scale - centre[axis]) ** 2;
  }
  return squares.map((sum) => Math.sqrt(sum / (count || 1)));
}

/**
 * Approximate nearest-neighbour search over a subset of a table's rows, by binary quantisation. It stores the sign
 * of each value relative to `centre`, which should be the mean of the rows' unit vectors. Rows with similar
 * projections onto the centre are grouped in a block, so that one threshold applies to the entire block.
 */
export class SignIndex {
  readonly #table: VectorTable;
  readonly #rows: Int32Array;
  readonly #planeBytes: number;
  readonly #deviations: Float32Array;
  /** For each block: its rows' mean dot product with the centre, and the magnitude that a sign represents, in deviations. */
  readonly #blockProjections: Float32Array;
  readonly #signMagnitudes: Float32Array;
  readonly #kernel: Kernel;
  readonly #centre: Float32Array;
  /** The planes that the kernel adds next. */
  readonly #group: Uint32Array;
  /** One for each axis, and then at least one of zeros. */
  readonly #planes: Uint8Array;
  readonly #sums: Uint8Array;
  readonly #thresholdLines: Float32Array;
  readonly #shortlist: Int32Array;

  constructor(table: VectorTable, rows: Int32Array, centre: Float32Array) {
    const cosines = rows.length > 0 ? table.approximateCosines(centre, rows) : new Float32Array(0);
    const ranks = rankByCosine(cosines);
    const blockCount = Math.ceil(rows.length / BLOCK_ROWS);
    const centreNorm = norm(centre);
    this.#table = table;
    this.#deviations = computeAxisDeviations(table, rows, centre);
    this.#rows = new Int32Array(rows.length);
    this.#blockProjections = new Float32Array(blockCount);
    for (let index = 0; index < rows.length; index++) {
      const block = Math.floor(ranks[index] / BLOCK_ROWS);
      this.#rows[ranks[index]] = rows[index];
      this.#blockProjections[block] +=
        (cosines[index] * centreNorm) / Math.min(BLOCK_ROWS, rows.length - block * BLOCK_ROWS);
    }
    const totalDeviation = norm(this.#deviations);
    this.#signMagnitudes = this.#blockProjections.map(
      (projection) =>
        Math.sqrt((Math.PI / 2) * Math.max(1 - 2 * projection + centreNorm ** 2, 0)) *
        invertNorm(totalDeviation),
    );

    const stride = roundUpToMultiple(table.dimension + 1, GROUP_PLANES);
    const planeBytes = (this.#planeBytes = blockCount * VECTOR_BYTES);
    // `addPlanes` reaches past the last block's sums, into one block of padding.
    const capacity = (blockCount + 1) * BLOCK_ROWS;
    const { kernel, buffer } = createKernel(
      8 * (stride + blockCount + GROUP_PLANES) + stride * planeBytes + 5 * capacity,
    );
    this.#kernel = kernel;
    const vector = new Float32Array(buffer, 0, stride);
    const paddedCentre = new Float32Array(buffer, getEndOffset(vector), stride);
    this.#centre = paddedCentre.subarray(0, table.dimension);
    this.#sums = new Uint8Array(buffer, getEndOffset(paddedCentre), capacity);
    this.#planes = new Uint8Array(buffer, getEndOffset(this.#sums), stride * planeBytes);
    this.#group = new Uint32Array(buffer, getEndOffset(this.#planes), GROUP_PLANES);
    this.#thresholdLines = new Float32Array(buffer, getEndOffset(this.#group), 2 * blockCount);
    this.#shortlist = new Int32Array(buffer, getEndOffset(this.#thresholdLines), capacity);

    this.#centre.set(centre);
    const [{ norms }, planes, centreOffset] = [table, this.#planes.byteOffset, paddedCentre.byteOffset];
    for (let index = 0; index < rows.length; index++) {
      vector.set(table.row(rows[index]));
      kernel.setSigns(
        planes,
        planeBytes,
        stride,
        ranks[index],
        vector.byteOffset,
        norms[rows[index]],
        centreOffset,
      );
    }
    for (let axis = 0; axis < stride; axis += 8)
      kernel.transposeBits(planes + axis * planeBytes, planeBytes, blockCount, VECTOR_BYTES);
  }

  /** An approximation of the k nearest rows, nearest first. */
  nearest(query: Float32Array, k: number): Match[] {
    this.#estimateCosines(query);
    const shortlistSize =
      Math.max(SHORTLIST_FACTOR * k, MIN_SHORTLIST) * Math.max(1, query.length / REFERENCE_DIMENSION);
    const count = this.#kernel.listTopRows(
      this.#sums.byteOffset,
      this.#thresholdLines.byteOffset,
      this.#rows.length,
      Math.min(shortlistSize, this.#shortlist.length),
      this.#shortlist.byteOffset,
    );
    const rows = this.#shortlist.subarray(0, count);
    for (let index = 0; index < count; index++) rows[index] = this.#rows[rows[index]];
    const cosines = this.#table.approximateCosines(query, rows);
    return findTopKIndices(cosines, k).map((index) => ({ index: rows[index], similarity: cosines[index] }));
  }

  /**
   * The query's component along the centre is multiplied by each block's projection, and the residual by the signs.
   * A row's sum is the total weight of the axes where its sign agrees with the residual's. Its estimated cosine is
   * `(2 × sum - total) × weightScale × signMagnitude + queryProjection × blockProjection`.
   */
  #estimateCosines(query: Float32Array): void {
    const [centre, deviations, scale] = [
      this.#centre,
      this.#deviations,
      invertNorm(this.#table.computeQueryNorm(query)),
    ];
    const queryProjection = dot(query, centre) * scale * invertNorm(dot(centre, centre));
    const residual = new Float32Array(query.length);
    for (let axis = 0; axis < residual.length; axis++)
      residual[axis] = (query[axis] * scale - queryProjection * centre[axis]) * deviations[axis];
    const { weights, total, scale: weightScale } = quantiseQuery(residual);

    const [sums, blockCount] = [this.#sums.fill(0).byteOffset, this.#blockProjections.length];
    // A set bit is a negative value, so where the query is positive the bits count against a row.
    this.#kernel.subtractFromTotal(sums, blockCount, this.#addAxes(weights, residual, 1));
    this.#addAxes(weights, residual, -1);
    this.#kernel.transposeBits(sums, VECTOR_BYTES, blockCount, BLOCK_ROWS);

    // Each block's line turns an estimate into the minimum sum that reaches it. The 1 rounds that up.
    for (let block = 0; block < blockCount; block++) {
      const slope = 1 / Math.max(2 * weightScale * this.#signMagnitudes[block], MIN_SLOPE);
      this.#thresholdLines[2 * block] =
        total / 2 + 1 - queryProjection * this.#blockProjections[block] * slope;
      this.#thresholdLines[2 * block + 1] = slope;
    }
  }

  /** Adds to the sums the planes of the axes whose values have this sign, and returns their total weight. */
  #addAxes(weights: Uint8Array, values: Float32Array, sign: number): number {
    const [group, planeBytes, planes] = [this.#group, this.#planeBytes, this.#planes.byteOffset];
    let axes = [];
    for (let axis = 0; axis < weights.length; axis++)
      if (weights[axis] * values[axis] * sign > 0) axes.push(axis);
    const total = axes.reduce((sum, axis) => sum + weights[axis], 0);
    for (let digit = 0; axes.length > 0; digit++) {
      const axesWithDigit = axes.filter((axis) => (weights[axis] >> digit) & 1);
      for (let groupStart = 0; groupStart < axesWithDigit.length; groupStart += GROUP_PLANES) {
        for (let index = 0; index < GROUP_PLANES; index++)
          group[index] =
            planes +
            (groupStart + index < axesWithDigit.length ? axesWithDigit[groupStart + index] : weights.length) *
              planeBytes;
        this.#kernel.addPlanes(group.byteOffset, planeBytes, this.#sums.byteOffset + digit * VECTOR_BYTES);
      }
      axes = axes.filter((axis) => weights[axis] >> (digit + 1));
    }
    return total;
  }
}
