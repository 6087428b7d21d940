import {
  inputRows,
  inputs,
  listItems,
  listStarts,
  outputs,
  scratch,
  rowStride,
  vectorBytes,
  wordCount,
} from "./settings";

const CACHE_LINE: u32 = 64;

export function getItem(array: u32, index: u32): u32 {
  return load<u32>(array + 4 * index);
}

export function setItem(array: u32, index: u32, value: u32): void {
  store<u32>(array + 4 * index, value);
}

export function getInputRow(row: u32): u32 {
  return inputs + row * rowStride;
}

export function getOutputRow(word: u32): u32 {
  return outputs + word * rowStride;
}

export function getZeroVector(): u32 {
  return scratch;
}

function getSinkVector(): u32 {
  return scratch + vectorBytes;
}

export function getWorkVector(index: u32): u32 {
  return scratch + (2 + index) * vectorBytes;
}

/** Reads a byte of each cache line, as WebAssembly has no prefetch. The cache misses of consecutive calls overlap. */
export function prefetchRow(row: u32): void {
  let bytes = load<u32>(row + vectorBytes - 4);
  for (const end = row + vectorBytes; row < end; row += CACHE_LINE) bytes |= load<u32>(row);
  store<u32>(getSinkVector(), bytes);
}

export function clearVector(vector: u32): void {
  for (const end = vector + vectorBytes; vector < end; vector += 16) v128.store(vector, f32x4.splat(0));
}

/** result = (first - second) × scale */
export function subtractScaled(result: u32, first: u32, second: u32, scale: f32): void {
  const scales = f32x4.splat(scale);
  const end = vectorBytes;
  let i: u32 = 0;
  do {
    v128.store(result + i, f32x4.mul(f32x4.sub(v128.load(first + i), v128.load(second + i)), scales));
  } while ((i += 16) < end);
}

/** Appends the rows in one of the word's lists to the first `count` entries of `inputRows`, and returns the new count. */
export function gatherList(list: u32, word: u32, count: u32): u32 {
  const index = list * wordCount + word;
  for (let i = getItem(listStarts, index), end = getItem(listStarts, index + 1); i < end; i++) {
    setItem(inputRows, count++, getInputRow(getItem(listItems, i)));
  }
  return count;
}

/** The loops below take four rows at a time, so the list is padded with a row that has no effect. */
function padRowList(rows: u32, count: u32, paddingRow: u32): void {
  setItem(rows, count, paddingRow);
  setItem(rows, count + 1, paddingRow);
  setItem(rows, count + 2, paddingRow);
}

/** result = scale × the sum of the rows. `count` is at least 1. */
export function sumRows(result: u32, rows: u32, count: u32, scale: f32): void {
  padRowList(rows, count, getZeroVector());
  const scales = f32x4.splat(scale);
  for (let first: u32 = 0, partialSum = getZeroVector(); first < count; first += 4, partialSum = result) {
    const a = getItem(rows, first),
      b = getItem(rows, first + 1),
      c = getItem(rows, first + 2),
      d = getItem(rows, first + 3);
    const end = vectorBytes;
    let i: u32 = 0;
    do {
      const sum = f32x4.add(
        f32x4.add(v128.load(a + i), v128.load(b + i)),
        f32x4.add(v128.load(c + i), v128.load(d + i)),
      );
      v128.store(result + i, f32x4.add(v128.load(partialSum + i), f32x4.mul(sum, scales)));
    } while ((i += 16) < end);
  }
}

export function addToMemory(address: u32, values: v128): void {
  v128.store(address, f32x4.add(v128.load(address), values));
}

export function addScaled(vector: u32, update: u32, scale: f32): void {
  const scales = f32x4.splat(scale);
  const end = vectorBytes;
  let i: u32 = 0;
  do {
    addToMemory(vector + i, f32x4.mul(v128.load(update + i), scales));
  } while ((i += 16) < end);
}

/** Adds scale × `update` to each of the rows. */
export function addToRows(update: u32, rows: u32, count: u32, scale: f32): void {
  padRowList(rows, count, getSinkVector());
  const scales = f32x4.splat(scale);
  for (let first: u32 = 0; first < count; first += 4) {
    const a = getItem(rows, first),
      b = getItem(rows, first + 1),
      c = getItem(rows, first + 2),
      d = getItem(rows, first + 3);
    const end = vectorBytes;
    let i: u32 = 0;
    do {
      const values = f32x4.mul(v128.load(update + i), scales);
      addToMemory(a + i, values);
      addToMemory(b + i, values);
      addToMemory(c + i, values);
      addToMemory(d + i, values);
    } while ((i += 16) < end);
  }
}

/** The sums of neighbouring lanes: the left vector's two, then the right's. */
export function addPairs(left: v128, right: v128): v128 {
  return f32x4.add(v128.shuffle<f32>(left, right, 0, 2, 4, 6), v128.shuffle<f32>(left, right, 1, 3, 5, 7));
}
