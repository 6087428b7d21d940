/** The longest number, as in "-0.00000123456789", with its separator and space for a four-byte store. */
export const MAX_FLOAT_BYTES = 32;

const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const FLOAT32_DIGITS = 9;
/** Below this, rounding to four decimals recovers a shorter representation if there is one. */
const MAX_PLAIN = 1000;
const MAX_DECIMALS = 12;
const POWERS_OF_TEN = Float64Array.from({ length: MAX_DECIMALS + 1 }, (_, power) => Number(`1e${power}`));

/** Digits are written four at a time: each group's bytes, and its length without trailing zeros. */
const GROUP = 10_000;
const GROUP_BYTES = new Int32Array(GROUP);
const GROUP_LENGTHS = new Uint8Array(GROUP);
for (let group = 0; group < GROUP; group++) {
  for (
    let digitIndex = 0, remainder = group;
    digitIndex < 4;
    digitIndex++, remainder = (remainder / 10) | 0
  ) {
    GROUP_BYTES[group] |= (ZERO + (remainder % 10)) << (8 * (3 - digitIndex));
    if (remainder % 10 > 0) GROUP_LENGTHS[group] ||= 4 - digitIndex;
  }
}

/**
 * Writes each finite value after a `separator`, in the fewest digits that read back as the same float32.
 * Returns the position after the last.
 */
export function formatFloats(
  values: Float32Array,
  separator: number,
  output: DataView,
  start: number,
): number {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  let position = start;
  for (let i = 0; i < values.length; i++) {
    // The minus sign is always stored, and kept by the sign bit: no branch, and -0 survives.
    output.setUint16(position, separator | (MINUS << 8), true);
    position += 1 + (bits[i] >>> 31);
    const magnitude = Math.abs(values[i]);
    const scaled = (magnitude * GROUP + 0.5) | 0;
    if (magnitude < 10 && Math.fround(scaled / GROUP) === magnitude) {
      const integerPart = (scaled / GROUP) | 0;
      const group = scaled - integerPart * GROUP;
      output.setUint16(position, (ZERO + integerPart) | (POINT << 8), true);
      output.setInt32(position + 2, GROUP_BYTES[group], true);
      position += 1 + +(group > 0) + GROUP_LENGTHS[group];
    } else {
      position = formatLongValue(magnitude, output, position);
    }
  }
  return position;
}

function formatLongValue(magnitude: number, output: DataView, start: number): number {
  for (let decimals = 4; decimals <= MAX_DECIMALS && magnitude < MAX_PLAIN; decimals++) {
    const power = POWERS_OF_TEN[decimals];
    const scaled = Math.floor(magnitude * power + 0.5);
    if (Math.fround(scaled / power) !== magnitude) continue;
    const integerPart = magnitude | 0;
    const fraction = (scaled - integerPart * power) * POWERS_OF_TEN[MAX_DECIMALS - decimals];
    const highGroup = (fraction / (GROUP * GROUP)) | 0;
    const remainder = (fraction - highGroup * GROUP * GROUP) | 0;
    const middleGroup = (remainder / GROUP) | 0;
    const lowGroup = remainder - middleGroup * GROUP;
    let position = start;
    if (integerPart >= 100) output.setUint8(position++, ZERO + ((integerPart / 100) | 0));
    if (integerPart >= 10) output.setUint8(position++, ZERO + (((integerPart / 10) | 0) % 10));
    output.setUint16(position, (ZERO + (integerPart % 10)) | (POINT << 8), true);
    output.setInt32(position + 2, GROUP_BYTES[highGroup], true);
    output.setInt32(position + 6, GROUP_BYTES[middleGroup], true);
    output.setInt32(position + 10, GROUP_BYTES[lowGroup], true);
    if (decimals > 4) return position + 2 + decimals;
    return position + 1 + +(highGroup > 0) + GROUP_LENGTHS[highGroup];
  }
  const text = formatShortest(magnitude);
  for (let i = 0; i < text.length; i++) output.setUint8(start + i, text.charCodeAt(i));
  return start + text.length;
}

function formatShortest(magnitude: number): string {
  for (let digits = 1; ; digits++) {
    const rounded = Number(magnitude.toPrecision(digits));
    if (digits === FLOAT32_DIGITS || Math.fround(rounded) === magnitude) return String(rounded);
  }
}
