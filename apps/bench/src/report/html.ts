import { Marked } from "marked";
import { createChineseFontCss, FONT_FAMILY } from "./chinese-font.ts";

const STYLE = `
body { font: 15px/1.5 "${FONT_FAMILY}", system-ui, sans-serif; color: #1b1f24; background: #fff; max-width: 76rem; margin: 2rem auto; padding: 0 1rem }
p, li { max-width: 52rem }
p:has(svg) { max-width: none }
h2 { margin-top: 3rem; border-bottom: 1px solid #d0d7de }
table { border-collapse: collapse; display: block; overflow-x: auto; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .7rem; border-bottom: 1px solid #d0d7de; text-align: left; vertical-align: top }
tbody tr:nth-child(odd) { background: #f6f8fa }
td em { display: block; color: #7d4e00; font-size: .8em; font-style: normal }
svg { max-width: 100%; height: auto }
`;

/** Renders `markdown` as a self-contained page. `plots` maps each image's file name to its SVG. */
export async function renderHtml(markdown: string, plots: ReadonlyMap<string, string>): Promise<string> {
  const body = new Marked({
    renderer: {
      image: ({ href, text }) =>
        plots
          .get(href)!
          .replace("<svg", () => `<svg role="img" aria-label="${text.replaceAll(/["\\]/g, "")}"`),
    },
  }).parse(markdown, { async: false });
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>xinci benchmark</title>
<!-- Chinese glyphs: a subset of Noto Sans SC, by Google and Adobe, under the SIL Open Font License 1.1. -->
<style>${await createChineseFontCss(body)}${STYLE}</style>
${body}</html>
`;
}
