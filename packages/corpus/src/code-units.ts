import { foldScript } from "@xinci/text";

export const CODE_UNIT_COUNT = 2 ** 16;

/** Filled on first use of each code unit. */
const foldedCodeUnits = new Uint16Array(CODE_UNIT_COUNT);

/**
 * Writes `text` to `target` with script, width and case folded. Unlike `foldScript`, it maps each UTF-16 code
 * unit to one code unit, so an offset into `target` is also an offset into `text`.
 */
export function writeFoldedText(text: string, target: Uint16Array): void {
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    target[index] = foldedCodeUnits[code] ||= foldCodeUnit(code);
  }
}

export function foldText(text: string): Uint16Array {
  const folded = new Uint16Array(text.length);
  writeFoldedText(text, folded);
  return folded;
}

/** A string that is equal for words that differ only in script, width or case. */
export function createWordKey(word: string): string {
  return String.fromCharCode(...foldText(word));
}

/** The 32-bit FNV-1a hash of a range of code units, with a final avalanche step. */
export function hashCodeUnits(codes: Uint16Array, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let index = start; index < end; index++) hash = Math.imul(hash ^ codes[index], 0x01000193);
  return mixBits(hash);
}

/** The finalizer of MurmurHash3. */
export function mixBits(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return value ^ (value >>> 16);
}

/** True for the ideographs of the Basic Multilingual Plane. */
export function isHan(code: number): boolean {
  return code >= 0x3400 && code <= 0x9fff;
}

export function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

/** True for a lower-case Latin letter, including those with diacritics. `code` must be folded. */
export function isLatinLetter(code: number): boolean {
  return (code >= 0x61 && code <= 0x7a) || (code >= 0xdf && code <= 0x24f && code !== 0xf7);
}

export function isAlphanumeric(code: number): boolean {
  return isLatinLetter(code) || isDigit(code);
}

function foldCodeUnit(code: number): number {
  const folded = foldScript(String.fromCharCode(code)).toLowerCase();
  return folded.length === 1 ? folded.charCodeAt(0) : code;
}
