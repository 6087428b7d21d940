import type { Tensor } from "../ops.ts";
import type { EagerOps } from "./eager.ts";
import type { Handle } from "./kernels.ts";

// Layers over grids of features, [batch, height, width, channels].

const KERNEL_SIZE = 9;

/** The indices and segment ids that sum, for each cell, the rows of [cells × KERNEL_SIZE] from its neighbours. */
function planNeighbourSums([batch, height, width]: readonly number[]): Int32Array[] {
  const count = batch * (3 * height - 2) * (3 * width - 2);
  const [sources, destinations] = [new Int32Array(count), new Int32Array(count)];
  for (let cell = 0, index = 0; cell < batch * height * width; cell++) {
    const [row, column] = [Math.floor(cell / width) % height, cell % width];
    for (let rowOffset = row > 0 ? -1 : 0; rowOffset <= (row < height - 1 ? 1 : 0); rowOffset++) {
      for (
        let columnOffset = column > 0 ? -1 : 0;
        columnOffset <= (column < width - 1 ? 1 : 0);
        columnOffset++
      ) {
        sources[index] =
          (cell + rowOffset * width + columnOffset) * KERNEL_SIZE + (rowOffset + 1) * 3 + columnOffset + 1;
        destinations[index++] = cell;
      }
    }
  }
  return [sources, destinations];
}

/**
 * Returns a 3 × 3 convolution with "same" padding for grids of the size of `referenceGrid`. It multiplies
 * each cell by all nine kernel positions, then sums by destination cell. That moves `to` channels per
 * position, whereas im2col would move all input channels, which are many in a DenseNet.
 */
export function applyGridConvolutions(
  ops: EagerOps,
  referenceGrid: Tensor,
): (name: string, x: Tensor, to: number) => Tensor {
  const { kernels, tape } = ops;
  const plan = planNeighbourSums(ops.getShape(referenceGrid)).map((data) =>
    kernels.upload({ shape: [data.length], data }),
  );
  return (name, x, to) => {
    const shape = ops.getShape(x);
    const weight = ops.parameter(`${name}.weight`, [shape[3], KERNEL_SIZE * to], {
      deviation: Math.sqrt(2 / (KERNEL_SIZE * shape[3])),
    });
    const sources = ops.reshape(ops.linear(x, weight), [-1, to]) as Handle;
    const sums = tape.record(kernels.run("SparseSegmentSum", [sources, ...plan]), [sources], (gradient) => [
      kernels.run("SparseSegmentSumGrad", [gradient, ...plan, kernels.getInteger(sources.shape[0])]),
    ]);
    return ops.reshape(ops.add(sums, ops.parameter(`${name}.bias`, [to], { fill: 0 })), shape.with(3, to));
  };
}

/** 2 × 2 max pooling. The height and width must be even. */
export function applyGridMaxPooling(ops: EagerOps, x: Tensor): Tensor {
  const [batch, height, width, channels] = ops.getShape(x);
  const rows = ops.max(ops.reshape(x, [-1, 2, width * channels]), 1);
  return ops.reshape(ops.max(ops.reshape(rows, [-1, 2, channels]), 1), [
    batch,
    height / 2,
    width / 2,
    channels,
  ]);
}
