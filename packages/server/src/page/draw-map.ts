import type { MapPoint } from "../schemas.ts";
import { createSvgElement } from "./dom.ts";
import { layOutLabels, type Size } from "./lay-out-labels.ts";

const MARGIN = 32;
const MAX_LABEL_LENGTH = 10;
/** A label further than this from its dot is joined to it by a line. */
const MAX_UNLINKED_DISTANCE = 10;

/** Draws in pixels at the element's current size, so that text is not scaled down on a phone. `points[0]` is the query. */
export function drawMap(
  map: SVGSVGElement,
  points: readonly MapPoint[],
  onSelect: (word: string) => void,
): void {
  const frame = map.getBoundingClientRect();
  const dots = scaleToFrame(points, frame);
  const labels = points.map(({ word }) => createSvgElement("text", {}, truncateLabel(word)));
  const groups = points.map(({ word }, index) => {
    const dot = createSvgElement("circle", { cx: dots[index].x, cy: dots[index].y, r: index === 0 ? 6 : 4 });
    const group = createSvgElement("g", index === 0 ? { class: "query" } : {}, dot, labels[index]);
    if (index > 0) group.addEventListener("click", () => onSelect(word));
    return group;
  });
  map.replaceChildren(...groups);

  const boxes = labels.map((label, index) => {
    const { width, height } = label.getBBox();
    return { ...dots[index], width: width + 6, height };
  });
  layOutLabels(boxes, frame).forEach(({ x, y, width, height }, index) => {
    labels[index].setAttribute("transform", `translate(${x} ${y})`);
    const { x: x1, y: y1 } = dots[index];
    const x2 = Math.max(x - width / 2, Math.min(x + width / 2, x1));
    const y2 = Math.max(y - height / 2, Math.min(y + height / 2, y1));
    if (Math.hypot(x2 - x1, y2 - y1) > MAX_UNLINKED_DISTANCE)
      map.prepend(createSvgElement("line", { x1, y1, x2, y2 }));
  });
}

/** Centres the points, with one scale for both axes and the first component along the frame's longer side. */
function scaleToFrame(points: readonly MapPoint[], { width, height }: Size): { x: number; y: number }[] {
  const axes = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [xValues, yValues] = width >= height ? axes : axes.toReversed();
  const getRange = (values: number[]): number => Math.max(...values) - Math.min(...values) || 1;
  const getMidpoint = (values: number[]): number => (Math.max(...values) + Math.min(...values)) / 2;
  const scale = Math.min((width - 2 * MARGIN) / getRange(xValues), (height - 2 * MARGIN) / getRange(yValues));
  return xValues.map((x, index) => ({
    x: width / 2 + (x - getMidpoint(xValues)) * scale,
    y: height / 2 + (yValues[index] - getMidpoint(yValues)) * scale,
  }));
}

function truncateLabel(word: string): string {
  const characters = [...word];
  return characters.length > MAX_LABEL_LENGTH
    ? `${characters.slice(0, MAX_LABEL_LENGTH - 1).join("")}…`
    : word;
}
