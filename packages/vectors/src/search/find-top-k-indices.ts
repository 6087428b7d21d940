/** The indices of the largest values in descending order; lower indices win ties. Uses insertion, so it suits a small count. */
export function findTopKIndices(values: Float32Array | Float64Array, requestedCount: number): number[] {
  const k = Math.max(0, Math.min(requestedCount, values.length));
  const [indices, topValues] = [new Int32Array(k), new Float64Array(k)];
  let [count, threshold] = [0, -Infinity];
  for (let index = 0; index < values.length && k > 0; index++) {
    const value = values[index];
    if (value <= threshold) continue;
    let rank = count < k ? count++ : k - 1;
    for (; rank > 0 && topValues[rank - 1] < value; rank--) {
      indices[rank] = indices[rank - 1];
      topValues[rank] = topValues[rank - 1];
    }
    indices[rank] = index;
    topValues[rank] = value;
    if (count === k) threshold = topValues[k - 1];
  }
  return Array.from(indices.subarray(0, count));
}
