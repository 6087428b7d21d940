const SPACE = 0x20;
const TAB = 0x09;
const PLUS = 0x2b;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const LOWER_E = 0x65;
const LOWER_CASE_BIT = 0x20;

/** With this many digits, the mantissa and its power of ten are exact, so one division rounds correctly. */
const EXACT_DIGITS = 15;
const MAX_POWER = 100;
const POWERS_OF_TEN = Float64Array.from({ length: MAX_POWER + 1 }, (_, power) => Number(`1e${power}`));
/** Above the relative error of accumulating MAX_POWER digits in a double. */
const TOLERANCE = 1e-13;

/**
 * Parses exactly `count` numbers, separated by spaces or tabs, giving what `Math.fround(Number(field))` would.
 * `bytes[end]` must be a line break. False if the range holds anything else, or a number beyond float32.
 */
export function parseFloats(
  bytes: Buffer,
  start: number,
  end: number,
  values: Float32Array,
  offset: number,
  count: number,
): boolean {
  let position = start;
  let byte = bytes[position];
  for (let i = offset; i < offset + count; i++) {
    while (byte === SPACE || byte === TAB) byte = bytes[++position];
    // Signs are random, so a branch on them would be mispredicted half the time.
    const negative = +(byte === MINUS);
    position += negative | +(byte === PLUS);
    const numberStart = position;
    let mantissa = 0;
    let decimalCount = 0;
    for (byte = bytes[position]; (byte - ZERO) >>> 0 < 10; byte = bytes[++position]) {
      mantissa = mantissa * 10 + (byte - ZERO);
    }
    let digitCount = position - numberStart;
    if (byte === POINT) {
      for (byte = bytes[++position]; (byte - ZERO) >>> 0 < 10; byte = bytes[++position]) {
        mantissa = mantissa * 10 + (byte - ZERO);
      }
      decimalCount = position - numberStart - digitCount - 1;
      digitCount += decimalCount;
    }
    if (digitCount === 0) return false;

    if (digitCount <= EXACT_DIGITS && byte <= SPACE) {
      values[i] = ((1 - 2 * negative) * mantissa) / POWERS_OF_TEN[decimalCount];
    } else {
      let exponent = 0;
      if ((byte | LOWER_CASE_BIT) === LOWER_E) {
        const sign = bytes[++position];
        if (sign === MINUS || sign === PLUS) position++;
        const exponentStart = position;
        for (byte = bytes[position]; (byte - ZERO) >>> 0 < 10; byte = bytes[++position]) {
          exponent = exponent * 10 + (byte - ZERO);
        }
        if (position === exponentStart) return false;
        if (sign === MINUS) exponent = -exponent;
      }
      let magnitude = digitCount <= MAX_POWER ? roundIfCertain(mantissa, exponent - decimalCount) : NaN;
      if (Number.isNaN(magnitude))
        magnitude = Math.fround(Number(bytes.toString("latin1", numberStart, position)));
      if (magnitude === Infinity) return false;
      values[i] = (1 - 2 * negative) * magnitude;
    }
    if (byte !== SPACE && byte !== TAB && position !== end) return false;
  }
  while (byte === SPACE || byte === TAB) byte = bytes[++position];
  return position === end;
}

/** mantissa × 10^power as a float32, or NaN if rounding errors could change which float32 that is. */
function roundIfCertain(mantissa: number, power: number): number {
  if (Math.abs(power) > MAX_POWER) return NaN;
  const estimate = power < 0 ? mantissa / POWERS_OF_TEN[-power] : mantissa * POWERS_OF_TEN[power];
  const low = Math.fround(estimate * (1 - TOLERANCE));
  return low === Math.fround(estimate * (1 + TOLERANCE)) ? low : NaN;
}
