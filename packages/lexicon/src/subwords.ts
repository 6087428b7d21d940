const SUBWORD = /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}]+|\d+|[^]/gu;
const LETTER = /\p{L}/u;
const FIRST_HAN = 0x4e00;
const LAST_HAN = 0x9fff;
/** Interned strings for the common Han characters, so that each is hashed only once. */
const HAN = Array.from({ length: LAST_HAN - FIRST_HAN + 1 }, (_, index) =>
  String.fromCharCode(FIRST_HAN + index),
);

/**
 * Splits `text` into characters, except that a run of alphabetic letters or of digits is one subword, because a
 * single letter carries no meaning.
 */
export function splitSubwords(text: string): string[] {
  const subwords = [];
  for (let index = 0; index < text.length; index++) {
    const subword = HAN[text.charCodeAt(index) - FIRST_HAN];
    if (subword === undefined) return text.match(SUBWORD) ?? [];
    subwords.push(subword);
  }
  return subwords;
}

/** False for punctuation, spaces, symbols and bare numbers. */
export function hasLetter(text: string): boolean {
  return LETTER.test(text);
}
