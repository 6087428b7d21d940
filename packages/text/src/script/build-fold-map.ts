import hongKongVariants from "opencc-js/dict/HKVariants";
import hongKongVariantsReversed from "opencc-js/dict/HKVariantsRev";
import simplifiedToTraditional from "opencc-js/dict/STCharacters";
import traditionalToSimplified from "opencc-js/dict/TSCharacters";
import taiwanVariants from "opencc-js/dict/TWVariants";
import taiwanVariantsReversed from "opencc-js/dict/TWVariantsRev";

/**
 * Characters that OpenCC exchanges only inside phrases (反复/反覆, 借口/藉口). Its phrase lists take too long
 * to scan at start-up, so the spec checks this list against them. The first of a pair is canonical: it is
 * the one with which jieba segments folded text best.
 */
const PHRASE_VARIANTS =
  "了 瞭|复 覆|炼 链|夫 伕|仇 雠|借 藉|仿 彷|浚 濬|熏 薰|豆 荳|待 呆|檗 蘗|座 坐|苏 甦|宁 甯|具 俱|象 像|戚 鏚|" +
  "枪 鎗|拿 拏|焰 燄|里 哩|澄 澂|斤 觔|藤 籐|琅 瑯|筱 筿|穗 繐|锄 耡|背 揹|吣 唚|耇 耈|堤 隄|斫 斲|果 菓|沉 沈|" +
  "画 划|颖 颕|柏 栢|彝 彜|妍 姸|矿 鑛|鳌 鼇";

/** Maps each code point that has variants to their canonical code point. */
export function buildFoldMap(): Map<number, number> {
  const parents = new Map<number, number>();
  const findRoot = (codePoint: number): number => {
    const parent = parents.get(codePoint);
    return parent === undefined ? codePoint : findRoot(parent);
  };
  const mergeVariants = (canonical: number, variant: number): void => {
    const canonicalRoot = findRoot(canonical);
    const variantRoot = findRoot(variant);
    if (canonicalRoot !== variantRoot) parents.set(variantRoot, canonicalRoot);
  };

  forEachPair(traditionalToSimplified, (traditional, simplified) => mergeVariants(simplified, traditional));
  forEachPair(simplifiedToTraditional, (simplified, traditional) =>
    parents.has(traditional)
      ? mergeVariants(traditional, simplified)
      : mergeVariants(simplified, traditional),
  );
  // Taiwan writes 幺 as 么, which would otherwise make the rare character canonical.
  forEachPair("么 幺", mergeVariants);
  for (const pairs of [taiwanVariants, hongKongVariants, PHRASE_VARIANTS]) forEachPair(pairs, mergeVariants);
  for (const pairs of [taiwanVariantsReversed, hongKongVariantsReversed]) {
    forEachPair(pairs, (regional, standard) => mergeVariants(standard, regional));
  }

  parents.forEach((parent, codePoint) => parents.set(codePoint, findRoot(parent)));
  return parents;
}

function forEachPair(pairs: string, visit: (first: number, second: number) => void): void {
  for (const pair of pairs.split("|")) visit(pair.codePointAt(0)!, pair.codePointAt(pair.indexOf(" ") + 1)!);
}
