import { createFloatArray, countElements, type Tensor } from "../ops.ts";
import type { EagerOps } from "./eager.ts";
import type { Handle } from "./kernels.ts";

/**
 * Selects from each series of `x[series, length, batch]` the `kept[b]` largest of its first `lengths[b]`
 * values, in their original order; ties go to the earliest. The result is [series, max(kept), batch], padded
 * with zeros.
 */
export function applyKMaxPooling(
  ops: EagerOps,
  x: Tensor,
  { lengths, kept }: { lengths: readonly number[]; kept: readonly number[] },
): Tensor {
  const shape = ops.getShape(x);
  const [seriesCount, length, batch] = shape;
  const maxKept = Math.max(...kept);
  const values = ops.readValues(x);
  const pooled = createFloatArray(seriesCount, maxKept, batch);
  const pooledValues = pooled.data;
  const sources = new Int32Array(pooledValues.length).fill(-1);
  const [column, ranks] = [new Float32Array(length), new Int32Array(length)];
  for (let series = 0; series < seriesCount; series++) {
    for (let row = 0; row < batch; row++) {
      const [start, count] = [series * length * batch + row, lengths[row]];
      // Series are short, and counting ranks has no branch to mispredict, as a sort would.
      for (let position = 0; position < count; position++) {
        const value = (column[position] = values[start + position * batch]);
        let rank = 0;
        for (let previous = 0; previous < position; previous++) {
          const isGreater = +(value > column[previous]);
          ranks[previous] += isGreater;
          rank += 1 - isGreater;
        }
        ranks[position] = rank;
      }
      for (let position = 0, outputIndex = series * maxKept * batch + row; position < count; position++) {
        if (ranks[position] >= kept[row]) continue;
        pooledValues[outputIndex] = column[position];
        sources[outputIndex] = start + position * batch;
        outputIndex += batch;
      }
    }
  }
  const { kernels, tape } = ops;
  return tape.record(kernels.upload(pooled), [x as Handle], (gradient) => {
    const segmentIds = kernels.upload({ shape: pooled.shape, data: sources });
    // This kernel ignores negative segment ids, which mark padding.
    return [
      kernels.reshape(
        kernels.run("UnsortedSegmentSum", [gradient, segmentIds, kernels.getInteger(countElements(shape))]),
        shape,
      ),
    ];
  });
}
