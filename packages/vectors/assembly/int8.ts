// AssemblyScript. The caller lays out the memory: see src/search/int8-index.ts.

const MAX_CODE: f32 = 127;
/** 1.5 × 2^23. Adding it rounds a float32 to an integer, which its low bits then hold. */
const ROUNDER: f32 = 12_582_912;
/** Covers the float32 rounding of a sum of 16,384 squares. */
const SUM_ROUNDING: f64 = 1.001;

/** The dot products of four rows with one query. `stride`, the bytes in a row, is a multiple of 16. */
function computeFourDots(a: usize, b: usize, c: usize, d: usize, query: usize, stride: u32): v128 {
  let sumsA = i32x4.splat(0);
  let sumsB = sumsA;
  let sumsC = sumsA;
  let sumsD = sumsA;
  for (let i: u32 = 0; i < stride; i += 16, query += 32) {
    const even = v128.load(query);
    const odd = v128.load(query, 16);
    sumsA = i32x4.add(sumsA, inline.always(multiplySixteenCodes(v128.load(a + i), even, odd)));
    sumsB = i32x4.add(sumsB, inline.always(multiplySixteenCodes(v128.load(b + i), even, odd)));
    sumsC = i32x4.add(sumsC, inline.always(multiplySixteenCodes(v128.load(c + i), even, odd)));
    sumsD = i32x4.add(sumsD, inline.always(multiplySixteenCodes(v128.load(d + i), even, odd)));
  }
  return addPairs(addPairs(sumsA, sumsB), addPairs(sumsC, sumsD));
}

/** Each pair of codes is one int16: as it is, 256 times the odd value; shifted, 256 times the even one. */
function multiplySixteenCodes(pairs: v128, even: v128, odd: v128): v128 {
  return i32x4.add(i32x4.dot_i16x8_s(i16x8.shl(pairs, 8), even), i32x4.dot_i16x8_s(pairs, odd));
}

function addPairs(left: v128, right: v128): v128 {
  return i32x4.add(v128.shuffle<i32>(left, right, 0, 2, 4, 6), v128.shuffle<i32>(left, right, 1, 3, 5, 7));
}

/** Lists the rows from `startRow` to `endRow` whose estimate plus error reaches `threshold`, and returns their count. */
export function scanRows(
  codes: usize,
  scales: usize,
  errors: usize,
  stride: u32,
  query: usize,
  startRow: u32,
  endRow: u32,
  threshold: f32,
  rows: usize,
  estimates: usize,
): u32 {
  // Four distant runs of rows are read at once, because the prefetcher does not follow four adjacent rows.
  const runLength = (endRow - startRow + 3) / 4;
  const runBytes = runLength * stride;
  for (let i: u32 = 0, a = codes + startRow * stride; i < runLength; i++, a += stride) {
    const dots = inline.always(
      computeFourDots(a, a + runBytes, a + 2 * runBytes, a + 3 * runBytes, query, stride),
    );
    v128.store32_lane(estimates + 4 * i, dots, 0);
    v128.store32_lane(estimates + 4 * (i + runLength), dots, 1);
    v128.store32_lane(estimates + 4 * (i + 2 * runLength), dots, 2);
    v128.store32_lane(estimates + 4 * (i + 3 * runLength), dots, 3);
  }
  let count: u32 = 0;
  for (let row = startRow; row < endRow; row += 4) {
    const dots = v128.load(estimates + (row - startRow) * 4);
    const estimate = f32x4.mul(f32x4.convert_i32x4_s(dots), v128.load(scales + row * 4));
    const upperBound = f32x4.add(estimate, v128.load(errors + row * 4));
    v128.store(estimates + (row - startRow) * 4, estimate);
    for (let lanes = i32x4.bitmask(f32x4.ge(upperBound, f32x4.splat(threshold))); lanes; lanes &= lanes - 1) {
      const candidate = row + ctz(lanes);
      if (candidate < endRow) store<u32>(rows + 4 * count++, candidate);
    }
  }
  return count;
}

/** Estimates the cosine to each listed row. The list is read four at a time, so it is padded with valid rows. */
export function gatherEstimates(
  codes: usize,
  scales: usize,
  stride: u32,
  query: usize,
  count: u32,
  rows: usize,
  estimates: usize,
): void {
  for (let i: u32 = 0; i < count * 4; i += 16) {
    const a = load<u32>(rows + i);
    const b = load<u32>(rows + i, 4);
    const c = load<u32>(rows + i, 8);
    const d = load<u32>(rows + i, 12);
    const scale = f32x4(
      load<f32>(scales + a * 4),
      load<f32>(scales + b * 4),
      load<f32>(scales + c * 4),
      load<f32>(scales + d * 4),
    );
    const dots = inline.always(
      computeFourDots(
        codes + a * stride,
        codes + b * stride,
        codes + c * stride,
        codes + d * stride,
        query,
        stride,
      ),
    );
    v128.store(estimates + i, f32x4.mul(f32x4.convert_i32x4_s(dots), scale));
  }
}

/**
 * Rounds `vector`, which is padded with zeros to `stride` values, into a row's codes, and stores the row's scale and
 * error. `norm` is the vector's, and `gain` is what the query and the kernel multiply a dot product by.
 */
export function quantiseRow(
  codes: usize,
  scales: usize,
  errors: usize,
  stride: u32,
  row: u32,
  vector: usize,
  norm: f64,
  gain: f64,
): void {
  let maxMagnitude = f32x4.splat(0);
  for (let i: u32 = 0; i < stride; i += 4)
    maxMagnitude = f32x4.pmax(maxMagnitude, f32x4.abs(v128.load(vector + 4 * i)));
  maxMagnitude = f32x4.pmax(maxMagnitude, v128.shuffle<f32>(maxMagnitude, maxMagnitude, 2, 3, 0, 1));
  maxMagnitude = f32x4.pmax(maxMagnitude, v128.shuffle<f32>(maxMagnitude, maxMagnitude, 1, 0, 3, 2));

  const start = codes + row * stride;
  // The scale factor may overflow float32, but its square root cannot.
  const root = <f32>sqrt(MAX_CODE / <f64>f32x4.extract_lane(maxMagnitude, 0));
  const roots = f32x4.splat(root);
  const rounder = f32x4.splat(ROUNDER);
  const lowByte = i32x4.splat(0xff);
  const byteFraction = f32x4.splat(1.0 / 256);
  const pairBytes = i8x16(0, 1, 4, 5, 8, 9, 12, 13, 0, 0, 0, 0, 0, 0, 0, 0);
  let squares = f32x4.splat(0);
  for (let i: u32 = 0; i < stride; i += 8) {
    const a = f32x4.mul(f32x4.mul(v128.load(vector + 4 * i), roots), roots);
    const b = f32x4.mul(f32x4.mul(v128.load(vector + 4 * i, 16), roots), roots);
    const even = v128.shuffle<f32>(a, b, 0, 2, 4, 6);
    const evenBits = f32x4.add(even, rounder);
    const low = v128.and(evenBits, lowByte);
    // `multiplySixteenCodes` reads an odd code with the byte before it as its fraction, so rounding allows for that.
    const fraction = f32x4.mul(f32x4.convert_i32x4_s(low), byteFraction);
    const odd = f32x4.sub(v128.shuffle<f32>(a, b, 1, 3, 5, 7), fraction);
    const oddBits = f32x4.add(odd, rounder);
    v128.store64_lane(start + i, i8x16.swizzle(v128.or(low, i32x4.shl(oddBits, 8)), pairBytes), 0);
    const evenError = f32x4.sub(even, f32x4.sub(evenBits, rounder));
    const oddError = f32x4.sub(odd, f32x4.sub(oddBits, rounder));
    squares = f32x4.add(squares, f32x4.add(f32x4.mul(evenError, evenError), f32x4.mul(oddError, oddError)));
  }
  squares = f32x4.add(squares, v128.shuffle<f32>(squares, squares, 2, 3, 0, 1));
  const error = sqrt(f32x4.extract_lane(squares, 0) + f32x4.extract_lane(squares, 1));
  const scale = 1 / (<f64>root * <f64>root * norm);
  store<f32>(scales + 4 * row, <f32>(scale / gain));
  store<f32>(errors + 4 * row, <f32>(scale * error * SUM_ROUNDING));
}
