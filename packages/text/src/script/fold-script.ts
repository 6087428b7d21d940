import { buildFoldMap } from "./build-fold-map.ts";

/** ASCII and the unified ideographs are in NFKC already, and most words contain no other characters. */
const MAY_NEED_NORMALISING = /[^ -~\u4e00-\u9fff]/;

let foldMap: Map<number, number> | undefined;

/**
 * Returns the lookup key of a text: NFKC, with each traditional or variant character replaced by one simplified
 * character. A key is for comparison, not for display: 著名 becomes 着名.
 */
export function foldScript(text: string): string {
  foldMap ??= buildFoldMap();
  const normalised = MAY_NEED_NORMALISING.test(text) ? text.normalize("NFKC") : text;
  let folded = "";
  let copiedLength = 0;
  for (let index = 0; index < normalised.length;) {
    const codePoint = normalised.codePointAt(index)!;
    const nextIndex = index + (codePoint > 0xffff ? 2 : 1);
    const replacement = foldMap.get(codePoint);
    if (replacement !== undefined) {
      folded += normalised.slice(copiedLength, index) + String.fromCodePoint(replacement);
      copiedLength = nextIndex;
    }
    index = nextIndex;
  }
  return folded + normalised.slice(copiedLength);
}
