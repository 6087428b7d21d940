import { createFloatArray, type Tensor } from "@xinci/core";
import { applyKMaxPooling, type EagerOps } from "@xinci/core/train";
import { compareSentences, applyDense, type Model } from "./model.ts";

// Feature maps are [rows, maps, length, sentences]. A row is one dimension of the token vectors.

/** The paper's sizes for binary sentiment. */
const LAYERS = [
  { window: 7, maps: 6 },
  { window: 5, maps: 14 },
];
const TOP_K = 4;
const ROWS_PER_FOLDED_ROW = 2 ** LAYERS.length;

/** Each row has its own filters, and the result is `window` − 1 longer. */
function applyWideConvolution(
  ops: EagerOps,
  name: string,
  x: Tensor,
  { window, maps }: (typeof LAYERS)[number],
): Tensor {
  const [rows, from, length, sentences] = ops.getShape(x);
  const margin = ops.constant(createFloatArray(rows * from, window - 1, sentences));
  const padded = ops.concat([margin, ops.reshape(x, [-1, length, sentences]), margin], 1);
  const taps = Array.from({ length: window }, (_, tap) => ops.slice(padded, 1, tap, length + window - 1));
  const filters = ops.parameter(`${name}.filters`, [rows, maps, from * window], {
    deviation: 1 / Math.sqrt(2 * from * window),
  });
  const windows = ops.reshape(ops.concat(taps, 1), [rows, from * window, -1]);
  return ops.reshape(ops.matMul(filters, windows), [rows, maps, -1, sentences]);
}

/** Folding: sums each pair of adjacent rows. */
function foldRows(ops: EagerOps, x: Tensor): Tensor {
  const [rows, ...rest] = ops.getShape(x);
  return ops.reshape(ops.sum(ops.reshape(x, [rows / 2, 2, -1]), 1), [rows / 2, ...rest]);
}

/**
 * The dynamic convolutional network of Kalchbrenner, Grefenstette and Blunsom (2014), on each sentence. The table's
 * vectors are first projected to `hidden` rows, that paper's embedding size, rounded up so that each folding divides it.
 */
export const dcnn: Model = {
  defaults: { hidden: 48 },
  forward(ops, batch, settings) {
    const sentences = batch.lengths.length;
    const width = Math.ceil(settings.hidden / ROWS_PER_FOLDED_ROW) * ROWS_PER_FOLDED_ROW;
    const embedded = batch.gatherRows(applyDense(ops, "rows", batch.vectors, width));
    let x = ops.reshape(ops.transpose(embedded, [2, 1, 0]), [width, 1, -1, sentences]);
    let lengths = batch.lengths;
    LAYERS.forEach((layer, index) => {
      const folded = foldRows(ops, applyWideConvolution(ops, `layer${index}`, x, layer));
      const [rows, maps, length] = ops.getShape(folded);
      // Equation 4: k shrinks from the sentence's length towards the top layer's.
      const keptCounts = batch.lengths.map((size) =>
        Math.max(TOP_K, Math.ceil(((LAYERS.length - index - 1) / LAYERS.length) * size)),
      );
      const pooled = applyKMaxPooling(ops, ops.reshape(folded, [-1, length, sentences]), {
        lengths: lengths.map((size) => size + layer.window - 1),
        kept: keptCounts,
      });
      const activated = ops.tanh(
        ops.add(pooled, ops.parameter(`layer${index}.bias`, [rows * maps, 1, 1], { fill: 0 })),
      );
      const mask = createFloatArray(Math.max(...keptCounts), sentences);
      mask.data.forEach(
        (_, index) =>
          (mask.data[index] = Number(Math.floor(index / sentences) < keptCounts[index % sentences])),
      );
      x = ops.reshape(ops.mul(activated, ops.constant(mask)), [rows, maps, -1, sentences]);
      lengths = keptCounts;
    });
    return compareSentences(ops, batch, ops.transpose(ops.reshape(x, [-1, sentences]), [1, 0]), settings);
  },
};
