// Negative sampling, the loss of every architecture except GloVe.
import { nextRandomBits, scaleToRange } from "./random";
import { addToMemory, addPairs, getItem, getOutputRow, setItem, prefetchRow, getZeroVector } from "./matrix";
import { outputRows, negativeBuffer, negatives, aliasTable, rate, vectorBytes, wordCount } from "./settings";

/** Six output rows fit in the CPU's registers, and cover a target with the default five negatives. */
const ROW_GROUP_SIZE: u32 = 6;

/** Negatives are sampled in blocks of this size, so that their rows are prefetched together. */
const NEGATIVE_BUFFER_SIZE: u32 = 64;

let bufferedNegativeCount: u32 = 0;
let outputRowCount: u32 = 0;

function fillNegativeBuffer(): void {
  for (let i: u32 = 0; i < NEGATIVE_BUFFER_SIZE; i++) {
    const bits = inline.always(nextRandomBits());
    const word = scaleToRange(bits, wordCount);
    const keep = u32(bits) <= getItem(aliasTable, 2 * word);
    setItem(negativeBuffer, i, getOutputRow(select<u32>(word, getItem(aliasTable, 2 * word + 1), keep)));
  }
  for (let i: u32 = 0; i < NEGATIVE_BUFFER_SIZE; i++) inline.always(prefetchRow(getItem(negativeBuffer, i)));
  bufferedNegativeCount = NEGATIVE_BUFFER_SIZE;
}

/** Sets the target of the next calls of `trainPrediction`, and their negatives. A negative equal to the target is skipped. */
export function sampleOutputRows(word: u32): void {
  const target = getOutputRow(word);
  setItem(outputRows, 0, target);
  let count: u32 = 1;
  for (let i: u32 = 0; i < negatives; i++) {
    if (bufferedNegativeCount === 0) fillNegativeBuffer();
    const row = getItem(negativeBuffer, --bufferedNegativeCount);
    setItem(outputRows, count, row);
    count += u32(row !== target);
  }
  outputRowCount = count;
  while (count % ROW_GROUP_SIZE !== 0) setItem(outputRows, count++, getZeroVector());
}

/** Accurate to 1e-4. e^-x is 2^integer, written into the exponent bits, times a cubic approximation of 2^fraction. */
function computeSigmoid(x: v128): v128 {
  const scaled = f32x4.mul(x, f32x4.splat(-1.442695));
  const power = f32x4.pmin(f32x4.pmax(scaled, f32x4.splat(-24)), f32x4.splat(24));
  // Adding 1.5 × 2^23 rounds to an integer, which is left in the low bits.
  const shift = f32x4.splat(12582912);
  const shifted = f32x4.add(power, shift);
  const fraction = f32x4.sub(power, f32x4.sub(shifted, shift));
  const one = f32x4.splat(1);
  const low = f32x4.add(one, f32x4.mul(fraction, f32x4.splat(0.6932829)));
  const high = f32x4.add(f32x4.splat(0.242211), f32x4.mul(fraction, f32x4.splat(0.0550089)));
  const cubic = f32x4.add(low, f32x4.mul(f32x4.mul(fraction, fraction), high));
  return f32x4.div(one, f32x4.add(one, i32x4.add(cubic, i32x4.shl(shifted, 23))));
}

/** rate × (label - σ(score)) for four entries of `outputRows`; zero for those past the last negative. */
function computeStepSizes(scores: v128, first: u32): v128 {
  const indices = i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
  const labels = v128.and(i32x4.eq(indices, i32x4.splat(0)), f32x4.splat(1));
  const rates = v128.and(f32x4.splat(rate), i32x4.lt_s(indices, i32x4.splat(outputRowCount)));
  return f32x4.mul(f32x4.sub(labels, inline.always(computeSigmoid(scores))), rates);
}

function addProduct(sums: v128, address: u32, values: v128): v128 {
  return f32x4.add(sums, f32x4.mul(v128.load(address), values));
}

/** Updates four values of an output row, and returns their contribution to the hidden vector's update. */
function updateOutputValues(address: u32, hidden: v128, step: v128): v128 {
  const output = v128.load(address);
  v128.store(address, f32x4.add(output, f32x4.mul(step, hidden)));
  return f32x4.mul(step, output);
}

/** One step of gradient ascent: updates `outputRows`, and adds the hidden vector's update to `update`. */
export function trainPrediction(hidden: u32, update: u32): void {
  const end = vectorBytes;
  for (let first: u32 = 0; first < outputRowCount; first += ROW_GROUP_SIZE) {
    const a = getItem(outputRows, first),
      b = getItem(outputRows, first + 1),
      c = getItem(outputRows, first + 2),
      d = getItem(outputRows, first + 3),
      e = getItem(outputRows, first + 4),
      f = getItem(outputRows, first + 5);

    let sumsA = f32x4.splat(0);
    let sumsB = sumsA,
      sumsC = sumsA,
      sumsD = sumsA,
      sumsE = sumsA,
      sumsF = sumsA;
    let i: u32 = 0;
    do {
      const values = v128.load(hidden + i);
      sumsA = addProduct(sumsA, a + i, values);
      sumsB = addProduct(sumsB, b + i, values);
      sumsC = addProduct(sumsC, c + i, values);
      sumsD = addProduct(sumsD, d + i, values);
      sumsE = addProduct(sumsE, e + i, values);
      sumsF = addProduct(sumsF, f + i, values);
    } while ((i += 16) < end);
    const lastPairs = addPairs(sumsE, sumsF);
    const firstSteps = inline.always(
      computeStepSizes(addPairs(addPairs(sumsA, sumsB), addPairs(sumsC, sumsD)), first),
    );
    const lastSteps = inline.always(computeStepSizes(addPairs(lastPairs, lastPairs), first + 4));

    const stepA = v128.shuffle<f32>(firstSteps, firstSteps, 0, 0, 0, 0),
      stepB = v128.shuffle<f32>(firstSteps, firstSteps, 1, 1, 1, 1),
      stepC = v128.shuffle<f32>(firstSteps, firstSteps, 2, 2, 2, 2),
      stepD = v128.shuffle<f32>(firstSteps, firstSteps, 3, 3, 3, 3),
      stepE = v128.shuffle<f32>(lastSteps, lastSteps, 0, 0, 0, 0),
      stepF = v128.shuffle<f32>(lastSteps, lastSteps, 1, 1, 1, 1);
    i = 0;
    do {
      const values = v128.load(hidden + i);
      let hiddenUpdate = inline.always(updateOutputValues(a + i, values, stepA));
      hiddenUpdate = f32x4.add(hiddenUpdate, inline.always(updateOutputValues(b + i, values, stepB)));
      hiddenUpdate = f32x4.add(hiddenUpdate, inline.always(updateOutputValues(c + i, values, stepC)));
      hiddenUpdate = f32x4.add(hiddenUpdate, inline.always(updateOutputValues(d + i, values, stepD)));
      hiddenUpdate = f32x4.add(hiddenUpdate, inline.always(updateOutputValues(e + i, values, stepE)));
      hiddenUpdate = f32x4.add(hiddenUpdate, inline.always(updateOutputValues(f + i, values, stepF)));
      addToMemory(update + i, hiddenUpdate);
    } while ((i += 16) < end);
  }
}
