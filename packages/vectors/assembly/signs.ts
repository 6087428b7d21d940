// AssemblyScript. The caller lays out the memory: see src/search/sign-index.ts.
//
// Each axis has a plane, with one bit for each row. A block is 128 rows, one vector of each plane. Its sums are
// eight vectors, one for each binary digit, so logic gates add to 128 sums at once.

const BLOCK_ROWS: u32 = 128;
const VECTOR_BYTES: u32 = 16;
const BISECTIONS = 20;

/**
 * Stores the signs of `vector / norm - centre`, both padded with zeros to `stride` values. Eight axes occupy one
 * byte, stored where `transposeBits` will spread it over their planes.
 */
export function setSigns(
  planes: usize,
  planeBytes: u32,
  stride: u32,
  row: u32,
  vector: usize,
  norm: f32,
  centre: usize,
): void {
  let byte =
    planes +
    ((row / VECTOR_BYTES) % 8) * planeBytes +
    (row / BLOCK_ROWS) * VECTOR_BYTES +
    (row % VECTOR_BYTES);
  const norms = f32x4.splat(norm);
  for (let i: u32 = 0; i < 4 * stride; i += 32, byte += 8 * planeBytes) {
    const low = f32x4.lt(v128.load(vector + i), f32x4.mul(v128.load(centre + i), norms));
    const high = f32x4.lt(v128.load(vector + i, 16), f32x4.mul(v128.load(centre + i, 16), norms));
    store<u8>(byte, i32x4.bitmask(low) | (i32x4.bitmask(high) << 4));
  }
}

/** Swaps the bits of `a` that `mask << shift` selects with those of `b` that `mask` selects. */
function swapBits(a: usize, b: usize, shift: u32, mask: v128): void {
  const changes = v128.and(v128.xor(i16x8.shr_u(v128.load(a), shift), v128.load(b)), mask);
  v128.store(a, v128.xor(v128.load(a), i16x8.shl(changes, shift)));
  v128.store(b, v128.xor(v128.load(b), changes));
}

/** In `count` sets of eight vectors that are `vectorStride` bytes apart, bit i of vector j is swapped with bit j of vector i. */
export function transposeBits(start: usize, vectorStride: u32, count: u32, setBytes: u32): void {
  const ones = i8x16.splat(0x55);
  const twos = i8x16.splat(0x33);
  const fours = i8x16.splat(0x0f);
  for (const end = start + count * setBytes; start < end; start += setBytes) {
    for (let i: u32 = 0; i < 4; i++) {
      const a = start + 2 * i * vectorStride;
      inline.always(swapBits(a, a + vectorStride, 1, ones));
    }
    for (let i: u32 = 0; i < 4; i++) {
      const a = start + (i + (i & 2)) * vectorStride;
      inline.always(swapBits(a, a + 2 * vectorStride, 2, twos));
    }
    for (let i: u32 = 0; i < 4; i++) {
      const a = start + i * vectorStride;
      inline.always(swapBits(a, a + 4 * vectorStride, 4, fours));
    }
  }
}

/** Adds two bits to the digit at `digit`, and returns the carry. */
function addTwoBits(digit: usize, a: v128, b: v128): v128 {
  const old = v128.load(digit);
  const partialSum = v128.xor(a, b);
  v128.store(digit, v128.xor(old, partialSum));
  return v128.or(v128.and(a, b), v128.and(partialSum, old));
}

function addOneBit(digit: usize, bit: v128): v128 {
  const old = v128.load(digit);
  v128.store(digit, v128.xor(old, bit));
  return v128.and(old, bit);
}

/** Adds four bits to the digits from `digit` on, and returns the carry into the fours. */
function addFourBits(digit: usize, a: v128, b: v128, c: v128, d: v128): v128 {
  const twos = inline.always(addTwoBits(digit, a, b));
  return inline.always(addTwoBits(digit + 16, twos, inline.always(addTwoBits(digit, c, d))));
}

/**
 * Adds the bits of the eight planes listed at `group` to each block's sums, from the digit at `digits` up. Sums never
 * overflow, so the steps that reach past a block's last digit change nothing.
 */
export function addPlanes(group: usize, planeBytes: u32, digits: usize): void {
  const a = load<u32>(group),
    b = load<u32>(group, 4),
    c = load<u32>(group, 8),
    d = load<u32>(group, 12),
    e = load<u32>(group, 16),
    f = load<u32>(group, 20),
    g = load<u32>(group, 24),
    h = load<u32>(group, 28);
  for (let i: u32 = 0; i < planeBytes; i += VECTOR_BYTES, digits += BLOCK_ROWS) {
    const fours = inline.always(
      addFourBits(digits, v128.load(a + i), v128.load(b + i), v128.load(c + i), v128.load(d + i)),
    );
    const moreFours = inline.always(
      addFourBits(digits, v128.load(e + i), v128.load(f + i), v128.load(g + i), v128.load(h + i)),
    );
    const eights = inline.always(addTwoBits(digits + 32, fours, moreFours));
    addOneBit(
      digits + 112,
      addOneBit(digits + 96, addOneBit(digits + 80, addOneBit(digits + 64, addOneBit(digits + 48, eights)))),
    );
  }
}

/** Replaces each sum by `total` minus it, and leaves it in digits. */
export function subtractFromTotal(sums: usize, blocks: u32, total: u32): void {
  for (const end = sums + blocks * BLOCK_ROWS; sums < end; sums += BLOCK_ROWS) {
    let carry = i32x4.splat(-1);
    for (let digit: u32 = 0; digit < 8; digit++) {
      const address = sums + digit * VECTOR_BYTES;
      v128.store(address, v128.not(v128.load(address)));
      carry = inline.always(addTwoBits(address, carry, i32x4.splat(-((total >> digit) & 1))));
    }
  }
}

/** In every byte, the minimum sum with which a row of a block reaches `threshold`. A block's line is two float32 values. */
function computeMinimumSum(line: usize, threshold: f32): v128 {
  const sum = f32x4.add(
    v128.load32_splat(line),
    f32x4.mul(v128.load32_splat(line, 4), f32x4.splat(threshold)),
  );
  const words = i16x8.narrow_i32x4_s(i32x4.trunc_sat_f32x4_s(sum), i32x4.trunc_sat_f32x4_s(sum));
  return i8x16.narrow_i16x8_u(words, words);
}

function compare16Sums(sums: usize, minimumSum: v128): u32 {
  return i8x16.bitmask(i8x16.ge_u(v128.load(sums), minimumSum));
}

/** The bit mask of the 64 rows that reach the minimum sum. */
function compare64Sums(sums: usize, minimumSum: v128): u64 {
  const low = compare16Sums(sums, minimumSum) | (compare16Sums(sums + 16, minimumSum) << 16);
  const high = compare16Sums(sums + 32, minimumSum) | (compare16Sums(sums + 48, minimumSum) << 16);
  return (<u64>low) | ((<u64>high) << 32);
}

/** Lists approximately the top `targetCount` of `size` rows, ties included, and returns their count. Estimates lie within ±2. */
export function listTopRows(sums: usize, lines: usize, size: u32, targetCount: u32, rows: usize): u32 {
  let threshold: f32 = -1e6;
  let middle: f32 = 0;
  for (let round = 0, step: f32 = 1; round < BISECTIONS; round++, step /= 2) {
    let count: u32 = 0;
    for (let row: u32 = 0; row < size && count <= 2 * targetCount; row += BLOCK_ROWS) {
      const minimumSum = computeMinimumSum(lines + 8 * (row / BLOCK_ROWS), middle);
      count += <u32>(
        (popcnt(compare64Sums(sums + row, minimumSum)) + popcnt(compare64Sums(sums + row + 64, minimumSum)))
      );
    }
    const hasEnough = count > targetCount;
    if (hasEnough) threshold = middle;
    if (hasEnough && count < targetCount + targetCount / 4) break;
    middle += hasEnough ? step : -step;
  }
  let count: u32 = 0;
  for (let startRow: u32 = 0; startRow < size; startRow += 64) {
    const minimumSum = computeMinimumSum(lines + 8 * (startRow / BLOCK_ROWS), threshold);
    for (let mask = compare64Sums(sums + startRow, minimumSum); mask; mask &= mask - 1) {
      const row = startRow + <u32>ctz(mask);
      if (row < size) store<u32>(rows + 4 * count++, row);
    }
  }
  return count;
}
