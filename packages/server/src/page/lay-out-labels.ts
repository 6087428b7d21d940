export interface Size {
  width: number;
  height: number;
}

/** A rectangle. `x` and `y` are its centre. */
export interface Box extends Size {
  x: number;
  y: number;
}

const DOT_SIZE = 12;
/** In order of preference. A label above or below its dot is the least ambiguous. */
const DIRECTIONS = [
  [0, -1],
  [0, 1],
  [1, 0],
  [-1, 0],
  [1, -1],
  [-1, -1],
  [1, 1],
  [-1, 1],
];
const GAPS = Array.from({ length: 16 }, (_, step) => DOT_SIZE / 2 + 8 * step);

export function checkOverlap(left: Box, right: Box): boolean {
  return (
    2 * Math.abs(left.x - right.x) < left.width + right.width &&
    2 * Math.abs(left.y - right.y) < left.height + right.height
  );
}

/**
 * Moves each label from its dot to the nearest position in the frame that covers no dot and no earlier label.
 * If there is none, the label is put above its dot.
 */
export function layOutLabels(labels: readonly Box[], frame: Size): Box[] {
  const occupiedBoxes = labels.map(({ x, y }) => ({ x, y, width: DOT_SIZE - 1, height: DOT_SIZE - 1 }));
  const clampToFrame = (value: number, size: number, frameSize: number) =>
    Math.max(size / 2, Math.min(frameSize - size / 2, value));
  return labels.map(({ x, y, width, height }) => {
    const candidates = GAPS.flatMap((gap) =>
      DIRECTIONS.map(([directionX, directionY]) => ({
        x: clampToFrame(x + directionX * (gap + width / 2), width, frame.width),
        y: clampToFrame(y + directionY * (gap + height / 2), height, frame.height),
        width,
        height,
      })),
    );
    const selected =
      candidates.find((box) => !occupiedBoxes.some((other) => checkOverlap(box, other))) ?? candidates[0];
    occupiedBoxes.push(selected);
    return selected;
  });
}
