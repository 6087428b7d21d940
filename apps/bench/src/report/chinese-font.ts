import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import subsetFont from "subset-font";

export const FONT_FAMILY = "Noto Sans SC";
const PACKAGE = "@fontsource-variable/noto-sans-sc";
const require = createRequire(import.meta.url);

/** Whether a CSS `unicode-range` such as "U+4e00-4e05,U+4e09" includes `character`. */
function includesCharacter(ranges: string, character: string): boolean {
  const codePoint = character.codePointAt(0)!;
  return ranges.split(",").some((range) => {
    const [first, last = first] = range
      .slice("U+".length)
      .split("-")
      .map((hex) => parseInt(hex, 16));
    return first <= codePoint && codePoint <= last;
  });
}

/** Creates CSS that embeds the glyphs of the Chinese characters in `text`, for machines without a Chinese font. */
export async function createChineseFontCss(text: string): Promise<string> {
  const characters = [...new Set(text.match(/[\u3000-\u9fff\uff00-\uffef]/g))];
  // The font is distributed as numbered subsets, each with its Unicode ranges.
  const subsets = Object.entries(require(`${PACKAGE}/unicode.json`) as Record<string, string>);
  let css = "";
  for (const [name, ranges] of subsets) {
    const subsetCharacters = characters.filter((character) => includesCharacter(ranges, character));
    if (subsetCharacters.length === 0) continue;
    const file = require.resolve(
      `${PACKAGE}/files/noto-sans-sc-${name.replaceAll(/[[\]]/g, "")}-wght-normal.woff2`,
    );
    const font = await subsetFont(await readFile(file), subsetCharacters.join(""), {
      targetFormat: "woff2",
      variationAxes: { wght: 400 },
    });
    const range = subsetCharacters
      .map((character) => `U+${character.codePointAt(0)!.toString(16)}`)
      .join(",");
    css += `@font-face{font-family:"${FONT_FAMILY}";unicode-range:${range};src:url(data:font/woff2;base64,${font.toString("base64")})}\n`;
  }
  return css;
}
