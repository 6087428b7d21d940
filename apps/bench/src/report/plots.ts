import type { TopLevelSpec } from "vega-lite";
import { LABEL_SIZE, layOutPoints, type Point } from "./point-layout.ts";

/** The colour-blind-safe palette of Okabe and Ito. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7"];
const legend = { orient: "bottom", labelFontSize: 12, labelLimit: 0, symbolOpacity: 1 } as const;
/** The x offset between series, so that their error bars do not overlap. */
const SERIES_OFFSET = 0.1;

/** Encodes a nominal field, sorted by first occurrence. */
function encodeNominalField<Field extends string>(rows: readonly Record<Field, string>[], field: Field) {
  return { field, type: "nominal" as const, title: null, sort: [...new Set(rows.map((row) => row[field]))] };
}

function encodePanelFacet(rows: readonly { panel: string }[]) {
  return { column: { ...encodeNominalField(rows, "panel"), header: { labelFontSize: 14 } } };
}

/** A labelled scatter plot without axes. */
export function createScatterPlot(
  points: (Point & { panel: string; group: string })[],
  size = { width: 380, height: 380 },
): TopLevelSpec {
  const values = encodeNominalField(points, "panel").sort.flatMap((name) =>
    layOutPoints(
      points.filter(({ panel }) => panel === name),
      size,
    ),
  );
  const encodePixelField = (field: string, length: number) => ({
    field,
    type: "quantitative" as const,
    axis: null,
    scale: { domain: [0, length], nice: false },
  });
  const encodePosition = (x: string, y: string) => ({
    x: encodePixelField(x, size.width),
    y: encodePixelField(y, size.height),
  });
  const groupEncoding = { ...encodeNominalField(points, "group"), legend };
  return {
    data: { values },
    facet: encodePanelFacet(points),
    spec: {
      ...size,
      encoding: { color: { ...groupEncoding, scale: { range: COLOURS } } },
      layer: [
        {
          mark: { type: "rule", opacity: 0.25 },
          encoding: { ...encodePosition("x", "y"), x2: { field: "labelX" }, y2: { field: "labelY" } },
        },
        {
          mark: { type: "point", filled: true, size: 45, opacity: 1 },
          encoding: { ...encodePosition("x", "y"), shape: groupEncoding },
        },
        {
          mark: { type: "text", fontSize: LABEL_SIZE },
          encoding: { ...encodePosition("labelX", "labelY"), text: { field: "word" } },
        },
      ],
    },
  };
}

export function createHeatMap(
  cells: { panel: string; row: string; column: string; value: number }[],
  title: string,
): TopLevelSpec {
  return {
    data: { values: cells },
    facet: encodePanelFacet(cells),
    spec: {
      mark: "rect",
      width: { step: 26 },
      height: { step: 26 },
      encoding: {
        x: { ...encodeNominalField(cells, "column"), axis: { labelFontSize: LABEL_SIZE, labelAngle: -45 } },
        y: { ...encodeNominalField(cells, "row"), axis: { labelFontSize: LABEL_SIZE } },
        color: { field: "value", type: "quantitative", title, scale: { scheme: "blues", reverse: true } },
      },
    },
  };
}

export function createLinePlot(
  points: { panel: string; line: string; x: number; mean: number; uncertainty?: number }[],
  titles: { x: string; y: string },
): TopLevelSpec {
  const lineEncoding = encodeNominalField(points, "line");
  const values = points.map(({ uncertainty = 0, ...point }) => ({
    ...point,
    x: point.x + SERIES_OFFSET * (lineEncoding.sort.indexOf(point.line) - (lineEncoding.sort.length - 1) / 2),
    low: point.mean - uncertainty,
    high: point.mean + uncertainty,
  }));
  const encodeY = (field: string) =>
    ({ field, type: "quantitative", title: titles.y, scale: { zero: false } }) as const;
  const ticks = [...new Set(points.map(({ x }) => x))];
  return {
    data: { values },
    facet: encodePanelFacet(points),
    spec: {
      width: 380,
      height: 260,
      encoding: {
        x: {
          field: "x",
          type: "quantitative",
          title: titles.x,
          axis: { values: ticks },
          scale: { nice: false, padding: 16 },
        },
        color: { ...lineEncoding, legend, scale: { range: COLOURS } },
      },
      layer: [
        { mark: { type: "line", point: true }, encoding: { y: encodeY("mean") } },
        { mark: "rule", encoding: { y: encodeY("low"), y2: { field: "high" } } },
      ],
    },
  };
}
