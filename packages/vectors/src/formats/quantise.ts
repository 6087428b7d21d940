const MAX_CODE = 127;
/** The one code outside ±127 stands for -0, which is frequent in text tables. */
const NEGATIVE_ZERO = -128;
const TWO_DECIMAL_SCALE = 0.01;

/** The value of each byte as a signed code, before scaling. */
const CODE_VALUES = Float64Array.from(
  Int8Array.from({ length: 256 }, (_, byte) => byte),
  (code) => (code === NEGATIVE_ZERO ? -0 : code),
);

/** Fills `codes` and returns the scale. A row of two-decimal values within ±1.27 is stored exactly. */
export function quantiseRow(vector: Float32Array, codes: Int8Array): number {
  let maxMagnitude = 0;
  let hasTwoDecimals = true;
  for (const value of vector) {
    maxMagnitude = Math.max(maxMagnitude, Math.abs(value));
    hasTwoDecimals &&= Math.fround(Math.round(value / TWO_DECIMAL_SCALE) * TWO_DECIMAL_SCALE) === value;
  }
  const isExact = hasTwoDecimals && Math.round(maxMagnitude / TWO_DECIMAL_SCALE) <= MAX_CODE;
  const scale = isExact ? TWO_DECIMAL_SCALE : maxMagnitude / MAX_CODE;
  for (let i = 0; i < vector.length; i++) {
    codes[i] = Object.is(vector[i], -0) ? NEGATIVE_ZERO : Math.round(vector[i] / scale);
  }
  return scale;
}

export function dequantiseRow(codes: Uint8Array, scale: number, values: Float32Array, offset: number): void {
  for (let i = 0; i < codes.length; i++) values[offset + i] = CODE_VALUES[codes[i]] * scale;
}
