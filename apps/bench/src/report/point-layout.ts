import { layOutLabels, type Size } from "@xinci/server/labels";

export interface Point {
  word: string;
  x: number;
  y: number;
}

export const LABEL_SIZE = 12;
const MARGIN = 40;

/** Scales `points` to pixel coordinates and positions their labels. Vega's label layout is not used because it requires a canvas. */
export function layOutPoints<Datum extends Point>(points: readonly Datum[], size: Size) {
  const scaleAxis = (axis: "x" | "y", length: number) => {
    const values = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return values.map((value) =>
      Math.round(MARGIN + ((value - low) / (high - low || 1)) * (length - 2 * MARGIN)),
    );
  };
  const [xs, ys] = [scaleAxis("x", size.width), scaleAxis("y", size.height)];
  const labels = layOutLabels(
    points.map(({ word }, index) => ({
      x: xs[index],
      y: ys[index],
      width: word.length * LABEL_SIZE + 2,
      height: LABEL_SIZE + 2,
    })),
    size,
  );
  return points.map((point, index) => ({
    ...point,
    x: xs[index],
    y: ys[index],
    labelX: labels[index].x,
    labelY: labels[index].y,
  }));
}
