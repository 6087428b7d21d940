/* oxlint-disable no-loss-of-precision -- AssemblyScript has 64-bit literals. */
let state: u64 = 0;

export function seedRandom(seed: u32): void {
  state = seed;
}

/** SplitMix64. */
export function nextRandomBits(): u64 {
  let bits = (state += 0x9e3779b97f4a7c15);
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/** Maps the high half of `bits` to a number under `limit`. */
export function scaleToRange(bits: u64, limit: u32): u32 {
  return u32(((bits >> 32) * limit) >> 32);
}

export function nextRandomInteger(limit: u32): u32 {
  return scaleToRange(nextRandomBits(), limit);
}
