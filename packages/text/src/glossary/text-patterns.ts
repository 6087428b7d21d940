/** Text pasted from web pages often has zero-width spaces, which `trim` does not remove. */
const PADDING = /[\s\u200b\u2060\ufeff]/;
const SENTENCE_END = /[。；，][”」）)]?\s*$/;
/** A full stop inside Chinese text, a long run of Han characters, or an English sentence. */
const PROSE = /。[^》]|[\p{sc=Han}，、]{20}|\S \S+ \S+ \S+[.!?]$|[\p{sc=Han}，、]{8}[.！？…]$/u;
/** The title of a glossary or of one of its divisions. */
const SECTION_TITLE =
  /^(?:第.{1,4}[章节節篇部]|[一二三四五六七八九十]+、|[A-Z](?:\s*[-–~]\s*[A-Z])?$)|(?:[术術][语語]|[词詞][汇彙]|名[词詞])(?:表|解[释釋]|[对對]照表?|列表|大全)|..(?:[术術][语語]|[词詞][汇彙]|如下)$|\b(?:glossary|terminology|terms)$/iu;

const QUESTION = /^什[么麼]是\s*(.+?)[？?]?$|^(.+?)\s*是什[么麼](?:意思)?[？?]?$/;

export const HAN = /\p{sc=Han}/u;

export function trimPadding(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && PADDING.test(text[start])) start++;
  while (start < end && PADDING.test(text[end - 1])) end--;
  return text.slice(start, end);
}

export function hasText(text: string): boolean {
  return text !== "" && trimPadding(text) !== "";
}

export function endsLikeSentence(text: string): boolean {
  return SENTENCE_END.test(text);
}

/** True for text that can be a definition but not a word. */
export function isProse(text: string): boolean {
  return endsLikeSentence(text) || PROSE.test(text);
}

export function isSectionTitle(text: string): boolean {
  return SECTION_TITLE.test(text);
}

/** Returns the term that a title such as 什么是内卷？ asks about. */
export function removeQuestion(title: string): string {
  return title.replace(QUESTION, "$1$2");
}

/** True if `predicate` holds for more than half of the items. */
export function isMajority<Item>(items: readonly Item[], predicate: (item: Item) => unknown): boolean {
  return items.filter(predicate).length > items.length / 2;
}
