/** A larger total would miss fewer rows, and take longer. */
const TOTAL_WEIGHT = 176;
/** A sum is a byte, and the kernel needs one value that no row reaches. */
const MAX_TOTAL_WEIGHT = 254;
const BISECTIONS = 7;

interface QuantisedQuery {
  weights: Uint8Array;
  total: number;
  /** The magnitude that a weight of 1 represents. */
  scale: number;
}

/** Quantises the values' magnitudes to integer weights whose total fits in a byte. Most of the small ones become 0. */
export function quantiseQuery(values: Float32Array): QuantisedQuery {
  let maxMagnitude = Number.MIN_VALUE ** 0.5;
  for (let axis = 0; axis < values.length; axis++)
    maxMagnitude = Math.max(maxMagnitude, Math.abs(values[axis]));
  // The gain is bisected in its logarithm, between giving the largest value a weight of 1/2 and of 128.
  let [gain, factor] = [128 / maxMagnitude, 16];
  for (let round = 0; round < BISECTIONS; round++, factor = Math.sqrt(factor)) {
    const trialGain = gain / factor;
    let total = 0;
    for (let axis = 0; axis < values.length; axis++) total += (Math.abs(values[axis]) * trialGain + 0.5) | 0;
    if (total >= TOTAL_WEIGHT) gain = trialGain;
  }

  const weights = new Uint8Array(values.length);
  let total = 0;
  for (let axis = 0; axis < values.length; axis++)
    total += weights[axis] = (Math.abs(values[axis]) * gain + 0.5) | 0;
  // Equal magnitudes all round up together, so the total may exceed the maximum.
  for (let axis = 0; total > MAX_TOTAL_WEIGHT; axis = (axis + 1) % values.length) {
    if (weights[axis] === 0) continue;
    weights[axis]--;
    total--;
  }
  let [products, squares] = [0, 0];
  for (let axis = 0; axis < values.length; axis++) {
    products += weights[axis] * Math.abs(values[axis]);
    squares += weights[axis] * weights[axis];
  }
  return { weights, total, scale: products / (squares || 1) };
}
