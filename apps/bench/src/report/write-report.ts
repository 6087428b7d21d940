import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { writeFileAtomically } from "@xinci/io";
import { parse, View } from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import { FONT_FAMILY } from "./chinese-font.ts";
import { renderHtml } from "./html.ts";
import { getPlotFileName, formatMarkdown } from "./markdown.ts";
import type { Report } from "./result.ts";

function renderSvg(spec: TopLevelSpec): Promise<string> {
  const config = { font: `"${FONT_FAMILY}", system-ui, sans-serif`, aria: false, padding: 16 };
  return new View(parse(compile(spec, { config }).spec), { renderer: "none" }).toSVG();
}

/** Writes results.json, index.html, README.md and the SVG plots into `directory`. */
export async function writeReport(directory: string, report: Report): Promise<void> {
  const plots = new Map<string, string>();
  for (const result of report.results) {
    for (const [index, { spec }] of (result.plots ?? []).entries())
      plots.set(getPlotFileName(result, index), await renderSvg(spec));
  }
  const markdown = formatMarkdown(report);
  const results = report.results.map(({ plots: _plots, digits: _digits, ...result }) => ({
    ...result,
    rows: result.rows.map(({ samples: _samples, ...row }) => row),
  }));
  const files = new Map([
    ...plots,
    ["results.json", `${JSON.stringify(results, null, 2)}\n`],
    ["README.md", markdown],
    ["index.html", await renderHtml(markdown, plots)],
  ]);
  await mkdir(directory, { recursive: true });
  for (const [name, content] of files) await writeFileAtomically(join(directory, name), content);
}
