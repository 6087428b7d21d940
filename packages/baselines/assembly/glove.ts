// GloVe, by AdaGrad. A row is its vector, the vector's sums of squared steps, its bias, and the bias's sum.
import { addPairs, getInputRow, getItem, getOutputRow } from "./matrix";
import { batch, rate, vectorBytes } from "./settings";

/** x_max: a pair with this count has full weight. The paper's 100 is for billions of tokens. */
const FULL_WEIGHT_COUNT: f32 = 10;

/** The batch holds `length` numbers in triples: two word ids and their count, which applies to both orders. */
export function trainGlove(length: u32): void {
  for (let i: u32 = 0; i < length; i += 3) {
    const first = getItem(batch, i);
    const second = getItem(batch, i + 1);
    const count = reinterpret<f32>(getItem(batch, i + 2));
    const root = sqrt<f32>(min<f32>(count / FULL_WEIGHT_COUNT, 1));
    const weight = root * sqrt<f32>(root);
    const target = Mathf.log(count);
    trainPair(getInputRow(first), getOutputRow(second), target, weight);
    if (first !== second) trainPair(getInputRow(second), getOutputRow(first), target, weight);
  }
}

/** AdaGrad's sums start at 1. They are stored minus 1, so that zeroed memory is their initial state. */
function applyAdaGrad(values: u32, squares: u32, step: v128): void {
  const sums = v128.load(squares);
  const scaled = f32x4.div(step, f32x4.sqrt(f32x4.add(sums, f32x4.splat(1))));
  v128.store(values, f32x4.sub(v128.load(values), scaled));
  v128.store(squares, f32x4.add(sums, f32x4.mul(step, step)));
}

function applyAdaGradToBias(bias: u32, step: f32): void {
  const sum = load<f32>(bias, 4);
  store<f32>(bias, load<f32>(bias) - step / sqrt<f32>(sum + 1));
  store<f32>(bias, sum + step * step, 4);
}

function trainPair(word: u32, context: u32, target: f32, weight: f32): void {
  const end = vectorBytes;
  let sums = f32x4.splat(0);
  let i: u32 = 0;
  do {
    sums = f32x4.add(sums, f32x4.mul(v128.load(word + i), v128.load(context + i)));
  } while ((i += 16) < end);
  sums = addPairs(sums, sums);
  const product = f32x4.extract_lane(sums, 0) + f32x4.extract_lane(sums, 1);
  const step = rate * weight * (product + load<f32>(word + 2 * end) + load<f32>(context + 2 * end) - target);

  const steps = f32x4.splat(step);
  i = 0;
  do {
    const wordStep = f32x4.mul(steps, v128.load(context + i));
    const contextStep = f32x4.mul(steps, v128.load(word + i));
    inline.always(applyAdaGrad(word + i, word + end + i, wordStep));
    inline.always(applyAdaGrad(context + i, context + end + i, contextStep));
  } while ((i += 16) < end);
  applyAdaGradToBias(word + 2 * end, step);
  applyAdaGradToBias(context + 2 * end, step);
}
