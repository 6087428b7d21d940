import { isUtf8 } from "node:buffer";
import { CARRIAGE_RETURN, LINE_FEED, SPACE } from "./read-lines.ts";

/** The maximum distance in bytes from a word's first space to its last. */
export const MAX_PHRASE_BYTES = 256;
/** Trained values lie in this range of magnitudes. Misaligned bytes have a random exponent, and mostly do not. */
const MIN_PLAUSIBLE = 1e-12;
const MAX_PLAUSIBLE = 1e8;

export interface BinaryRowLayout {
  dimension: number;
  /** Whether a line break followed the previous row. Undefined for the first row. */
  hasLineBreaks: boolean | undefined;
  isUtf8Table: boolean;
}

/**
 * The index of the space that ends a word in word2vec's binary format, given the first space after its start.
 * gensim writes words such as "Wi Fi" and " " unescaped, and a value's bytes may also look like text and a space.
 * A later space is chosen only if its row ends at a line break where the first's does not, or has more plausible values.
 */
export function findWordEnd(bytes: Buffer, firstSpace: number, layout: BinaryRowLayout): number {
  const valueBytes = layout.dimension * Float32Array.BYTES_PER_ELEMENT;
  const lastCandidate = Math.min(firstSpace + MAX_PHRASE_BYTES, bytes.length - valueBytes - 1);
  let best = firstSpace;
  let bestPenalty: number | undefined;
  for (let index = firstSpace + 1; index <= lastCandidate && bytes[index] >= SPACE; index++) {
    if (bytes[index] !== SPACE) continue;
    if (layout.isUtf8Table && !isUtf8(bytes.subarray(firstSpace, index))) break;
    bestPenalty ??= computePenalty(bytes, firstSpace + 1, layout);
    if (bestPenalty === 0) break;
    const penalty = computePenalty(bytes, index + 1, layout);
    if (penalty < bestPenalty) [best, bestPenalty] = [index, penalty];
  }
  return best;
}

/** The number of implausible values from `start`. A missing line break outweighs them all if earlier rows have one. */
function computePenalty(bytes: Buffer, start: number, { dimension, hasLineBreaks }: BinaryRowLayout): number {
  const end = start + dimension * Float32Array.BYTES_PER_ELEMENT;
  const lineBreakPenalty = hasLineBreaks === undefined ? 1 : hasLineBreaks ? dimension + 1 : 0;
  let penalty = end < bytes.length && !isLineBreak(bytes[end]) ? lineBreakPenalty : 0;
  for (let offset = start; offset < end; offset += Float32Array.BYTES_PER_ELEMENT) {
    const magnitude = Math.abs(bytes.readFloatLE(offset));
    if (magnitude !== 0 && !(magnitude >= MIN_PLAUSIBLE && magnitude <= MAX_PLAUSIBLE)) penalty++;
  }
  return penalty;
}

export function isLineBreak(byte: number): boolean {
  return byte === LINE_FEED || byte === CARRIAGE_RETURN;
}
