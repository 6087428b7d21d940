import { isAlphanumeric, isDigit } from "../code-units.ts";
import type { Segmenter } from "../segmenter.ts";
import type { Range } from "../usage-range.ts";

/** The number of code units on each side of a match that are segmented with it. */
const WINDOW_LENGTH = 8;
const ROUNDING_TOLERANCE = 1e-9;

/** False if the match in `range` of the folded `sentence` is part of a longer word, or crosses a word boundary. */
export function isAtWordBoundaries(
  segmenter: Segmenter,
  sentence: Uint16Array,
  [start, end]: Range,
): boolean {
  if (isInsideAlphanumericRun(sentence, start) || isInsideAlphanumericRun(sentence, end)) return false;
  const [left, right] = [Math.max(0, start - WINDOW_LENGTH), Math.min(sentence.length, end + WINDOW_LENGTH)];
  const constrainedCost =
    segmenter.segment(sentence, left, start) +
    segmenter.segment(sentence, start, end) +
    segmenter.segment(sentence, end, right);
  return constrainedCost <= segmenter.segment(sentence, left, right) + ROUNDING_TOLERANCE;
}

/** A decimal point continues a run: 1.5G does not contain 5G. */
function isInsideAlphanumericRun(sentence: Uint16Array, offset: number): boolean {
  const [before, after] = [sentence[offset - 1], sentence[offset]];
  if (before === 0x2e) return isDigit(sentence[offset - 2]) && isDigit(after);
  return isAlphanumeric(before) && isAlphanumeric(after);
}
