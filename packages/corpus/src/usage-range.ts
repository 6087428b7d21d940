/** The number of code units that a usage keeps on each side of its term. */
const CONTEXT_LENGTH = 60;
/** A shorter context, as in a heading that is only the term, carries no information. */
const MIN_CONTEXT_LENGTH = 4;

export type Range = readonly [start: number, end: number];

/** The part of a sentence that is the usage of the term in `range`, or undefined if it has too little context. */
export function findUsageRange(sentenceLength: number, [start, end]: Range): Range | undefined {
  if (sentenceLength - (end - start) < MIN_CONTEXT_LENGTH) return undefined;
  if (sentenceLength <= 2 * CONTEXT_LENGTH) return [0, sentenceLength];
  return [Math.max(0, start - CONTEXT_LENGTH), Math.min(sentenceLength, end + CONTEXT_LENGTH)];
}

/**
 * Removes split surrogate pairs and control characters. The result is a copy: a V8 substring would keep the
 * entire chunk of the file in memory.
 */
export function cleanUsage(text: string): string {
  return Buffer.from(text.replace(/[\p{Cs}\p{Cc}]+/gu, " ").trim()).toString();
}
