import { createRequire } from "node:module";
import { foldScript } from "@xinci/text";

// Only the plug-ins' data is read: cnchar itself would add methods to String.prototype.
const require = createRequire(import.meta.url);

/** cnchar's letters for the strokes that do not turn, as cw2vec classes them. Every other stroke is class 5. */
const STROKE_CLASSES: Record<string, number> = { j: 1, i: 1, f: 2, g: 2, s: 3, l: 4, k: 4, d: 4 };
const TURNING = 5;

let strokes: Map<string, string> | undefined;
let radicals: Map<string, string> | undefined;

function loadStrokes(): Map<string, string> {
  const { orders } = (require("cnchar-order") as { dict: { orders: Record<string, string> } }).dict;
  const classifyStrokes = (letters: string) =>
    Array.from(letters, (letter) => STROKE_CLASSES[letter] ?? TURNING).join("");
  return new Map(Object.entries(orders).map(([character, letters]) => [character, classifyStrokes(letters)]));
}

/** Each radical's characters are interleaved with digits and letters. Those under "*" are radicals themselves. */
function loadRadicals(): Map<string, string> {
  const groups = (require("cnchar-radical") as { dict: { radical: Record<string, string> } }).dict.radical;
  return new Map(
    Object.entries(groups).flatMap(([radical, text]) =>
      getHanCharacters(text).map((character) => [character, radical === "*" ? character : radical]),
    ),
  );
}

export function getHanCharacters(text: string): string[] {
  return text.match(/\p{Script=Han}/gu) ?? [];
}

/** A digit for each stroke: horizontal, vertical, left-falling, right-falling, turning. Empty if not known. */
export function getStrokes(character: string): string {
  strokes ??= loadStrokes();
  return strokes.get(character) ?? strokes.get(foldScript(character)) ?? "";
}

export function getRadical(character: string): string | undefined {
  radicals ??= loadRadicals();
  return radicals.get(character) ?? radicals.get(foldScript(character));
}
