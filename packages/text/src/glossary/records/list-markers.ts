/** `1.`, `2、`, `（3）`, `[4]`, `五、` or `g)`. */
const ORDINAL =
  /[\d０-９]+[.．、]|[(（]?(?:[\d０-９]+|[一二三四五六七八九十]+|[a-z])[)）]|\[\d+\]|[一二三四五六七八九十百]+、|[a-z]\.(?=\s)/;
const BULLET = /[①-⒛•●○■□◆◇▪★·\uf000-\uf0ff]|[-*+](?=\s|$)|\[[ xX]\](?=\s)|\p{Extended_Pictographic}\ufe0f?/u;
/** A clause number of a standard, such as `3.1.7`, precedes the others so that it is removed completely. */
const MARKER = new RegExp(`^\\s*(?:(?:\\d+\\.){2,}\\d+(?=\\s)|${ORDINAL.source}|${BULLET.source})\\s*`, "u");
/** 2.5D, 985、211 and (s)-布洛芬 start like list items, so they are no evidence of a list. */
const AMBIGUOUS_MARKER = /^\s*(?:\d+[.．、]\d(?!\d*\.\d)|\d+[.．、]-|[(（]\w+[)）]-)/;
/** `7` or `3.1`, separated from what follows. It may be a word, as 996 is, so the numbers must be consecutive. */
const BARE_NUMBER = /^\s*((?:\d+\.)*)(\d+)(?:\s+|,(?!\d)|$)/;
/** The number in 1 号线 or 2 型糖尿病 is part of the term. */
const CLASSIFIER = /^[号號型级級类類期]/;
const SAMPLE_SIZE = 2000;

/** Returns the pattern of the list marker, if at least half of the texts are numbered or bulleted. */
export function findListMarker(allTexts: readonly string[]): RegExp | undefined {
  const texts = allTexts.slice(0, SAMPLE_SIZE);
  const isCommon = ({ length }: string[]): boolean => length > 0 && length >= texts.length / 2;
  if (
    isCommon(
      texts.filter(
        (text, index) => areConsecutive(texts[index - 1], text) || areConsecutive(text, texts[index + 1]),
      ),
    )
  ) {
    return BARE_NUMBER;
  }
  return isCommon(texts.filter((text) => MARKER.test(text) && !AMBIGUOUS_MARKER.test(text)))
    ? MARKER
    : undefined;
}

export function removeListMarker(text: string, marker: RegExp | undefined): string {
  return marker ? text.replace(marker, "") : text;
}

function areConsecutive(previous = "", next = ""): boolean {
  const first = BARE_NUMBER.exec(previous);
  const second = first && BARE_NUMBER.exec(next);
  if (!first || !second || first[1] !== second[1] || Number(first[2]) + 1 !== Number(second[2])) return false;
  const [firstWord, secondWord] = [previous, next].map(
    (text) => text.replace(BARE_NUMBER, "").split(/[\t,：:]/)[0],
  );
  return (
    firstWord === "" ||
    (firstWord !== secondWord && !(CLASSIFIER.test(firstWord) && CLASSIFIER.test(secondWord)))
  );
}
