import { expect, it } from "vitest";
import { LABEL_SIZE, layOutPoints } from "./point-layout.ts";

it("positions the labels of a dense cluster without overlap and inside the plot", () => {
  const points = [
    { word: "远方", x: 100, y: 100 },
    ...Array.from({ length: 20 }, (_, index) => ({ word: "甘氨酸", x: index / 100, y: 0 })),
  ];
  const cluster = layOutPoints(points, { width: 340, height: 340 }).slice(1);
  const isOverlapping = (a, b) =>
    Math.abs(a.labelX - b.labelX) < 3 * LABEL_SIZE && Math.abs(a.labelY - b.labelY) < LABEL_SIZE;
  expect(cluster.filter((a) => cluster.some((b) => a !== b && isOverlapping(a, b)))).toEqual([]);
  expect(
    cluster.filter(({ labelX, labelY }) => labelX < 1.5 * LABEL_SIZE || labelY < LABEL_SIZE / 2),
  ).toEqual([]);
});
