// AssemblyScript. The caller lays out the memory: see src/row-math.ts.

function sumLanes(lanes: v128): f32 {
  const pairs = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

function loadAsDoubles(pair: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(pair));
}

/** Adds in the order of `dot` in src/search/dot.ts, so that the two agree to the last bit. */
function dot(left: usize, right: usize, bytes: u32): f64 {
  let low = f64x2.splat(0);
  let high = low;
  let i: u32 = 0;
  for (; i + 16 <= bytes; i += 16) {
    low = f64x2.add(
      low,
      f64x2.mul(inline.always(loadAsDoubles(left + i)), inline.always(loadAsDoubles(right + i))),
    );
    high = f64x2.add(
      high,
      f64x2.mul(inline.always(loadAsDoubles(left + i + 8)), inline.always(loadAsDoubles(right + i + 8))),
    );
  }
  let firstLane = f64x2.extract_lane(low, 0);
  for (; i < bytes; i += 4) firstLane += <f64>load<f32>(left + i) * <f64>load<f32>(right + i);
  return firstLane + f64x2.extract_lane(low, 1) + (f64x2.extract_lane(high, 0) + f64x2.extract_lane(high, 1));
}

export function computeNorms(rows: usize, dimension: u32, count: u32, norms: usize): void {
  for (let row: u32 = 0; row < count; row++, rows += 4 * dimension)
    store<f64>(norms + 8 * row, sqrt(inline.always(dot(rows, rows, 4 * dimension))));
}

export function multiplyRows(rows: usize, dimension: u32, count: u32, vector: usize, products: usize): void {
  for (let row: u32 = 0; row < count; row++, rows += 4 * dimension)
    store<f64>(products + 8 * row, inline.always(dot(vector, rows, 4 * dimension)));
}

/** Adds `weight × vector` to a sum of doubles. An odd dimension spills one value past the sum's end. */
export function addRow(sum: usize, vector: usize, dimension: u32, weight: f64): void {
  const weights = f64x2.splat(weight);
  for (const end = vector + 4 * dimension; vector < end; vector += 8, sum += 16)
    v128.store(sum, f64x2.add(v128.load(sum), f64x2.mul(inline.always(loadAsDoubles(vector)), weights)));
}

/** Replaces a vector by `vector / norm - centre` scaled to norm 1, and returns its norm before scaling. */
export function centreRow(vector: usize, dimension: u32, norm: f32, centre: usize): f32 {
  const simdBytes: u32 = 4 * (dimension & ~3);
  let lanes = f32x4.splat(0);
  for (let i: u32 = 0; i < simdBytes; i += 16) {
    const values = f32x4.sub(f32x4.div(v128.load(vector + i), f32x4.splat(norm)), v128.load(centre + i));
    v128.store(vector + i, values);
    lanes = f32x4.add(lanes, f32x4.mul(values, values));
  }
  let squares = sumLanes(lanes);
  for (let i = simdBytes; i < 4 * dimension; i += 4) {
    const value = load<f32>(vector + i) / norm - load<f32>(centre + i);
    store<f32>(vector + i, value);
    squares += value * value;
  }
  const scale: f32 = squares > 0 ? 1 / sqrt(squares) : 0;
  const scales = f32x4.splat(scale);
  for (let i: u32 = 0; i < simdBytes; i += 16)
    v128.store(vector + i, f32x4.mul(v128.load(vector + i), scales));
  for (let i = simdBytes; i < 4 * dimension; i += 4) store<f32>(vector + i, load<f32>(vector + i) * scale);
  return sqrt(squares);
}
