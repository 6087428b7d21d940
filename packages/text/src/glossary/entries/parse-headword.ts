import { MAX_WORD_LENGTH } from "../limits.ts";
import { HAN, isProse, trimPadding } from "../text-patterns.ts";

export interface Headword {
  word: string;
  aliases: string[];
  /** True if bracketed text was removed without becoming an alias. */
  hasQualifier: boolean;
}

const ANY_PUNCTUATION = /[)）\]】”」"：:\n\u3000—–]| [-/| ]/;
/** 《》 are not removed, because they distinguish a title from the plain word. */
const ENCLOSED = /^(?:【([^】]+)】|“([^”]+)”|「([^」]+)」|"([^"]+)"|\[(\p{sc=Han}[^\]]*)\])(?=$|\s*[(（])/u;
const TRANSLATION_SEPARATOR = /\s+(?:--?|[–/|])\s+|\s*(?:—+|\n|\u3000| {2})\s*/;
const TRAILING_BRACKETS = /^(.*\S)(\s*)([(（[【])([^()（）[\]【】]+)[)）\]】]$/;
const ALIAS_SEPARATOR = /[，、;；|\n]|,(?![\d'′]|[NOS][,-])| \/ |(?<=\p{sc=Han})[/／]|[/／](?=\p{sc=Han})/u;
const ALIAS_PREFIX =
  /^(?:(?:[简簡全又也亦俗别別旧舊或][称稱]|[又别別原]名|又叫|[缩縮][写寫]|英[文语語]名?)[为為作]?[:：]?|(?:aka|a\.k\.a\.|abbr\.)\s)\s*/i;
/** Pinyin with tone marks, zhuyin, a part of speech, a number, or the status of a term. */
const ANNOTATION =
  /[āǎàēěīíǐìōóǒòūúǔùǖǘǚǜá\u3105-\u312f]|^(?:[a-z]{1,4}\.|noun|verb|adjective|v?[\d.]+|deprecated|obsolete|legacy|alpha|beta|new|[无無])$/i;
/** A category or a status, as in Python（编程语言）. After a Latin word, other Chinese text is its translation. */
const CATEGORY =
  /^.{0,3}(?:语言|公司|品牌|软件|产品|游戏|电影|小说|歌曲|乐队|单位|人名|地名|动物|植物|水果|领域|术语|用语|[名动]词|[弃废]用|废弃|过时|可选)$|^(?:计算机|数学|物理|化学|医学|金融|法律)学?$/;
const ROMAN_NUMERAL = /^[IVXⅠ-Ⅻ]{1,4}$/;
const MAX_ALIAS_LENGTH = 80;

/** Separates a term from its aliases, as in `污点（Taint）` and `bytecode -- 字节码`, and from a sense qualifier. */
export function parseHeadword(text: string): Headword {
  const headword: Headword = { word: trimPadding(text), aliases: [], hasQualifier: false };
  if (!ANY_PUNCTUATION.test(text) || text.length > 2 * MAX_WORD_LENGTH) return headword;
  headword.word = headword.word.replace(ENCLOSED, "$1$2$3$4$5").replace(/(?<=[^:：])[:：]$/, "");

  const names = headword.word.split(TRANSLATION_SEPARATOR);
  const chineseNames = names.filter((name) => HAN.test(name));
  if (names.length === 2 && chineseNames.length === 1 && names.every(isCompleteName)) {
    const translation = parseHeadword(names.find((name) => !HAN.test(name))!);
    headword.word = chineseNames[0];
    headword.aliases.push(...splitAliases(translation.word), ...translation.aliases);
  }
  while (removeTrailingBrackets(headword));
  return headword;
}

/** Splits a list of aliases, omitting annotations and sentences. */
export function splitAliases(text: string): string[] {
  if (isProse(text) && text.includes("。")) return [];
  return text
    .split(ALIAS_SEPARATOR)
    .map((alias) => trimPadding(alias).replace(ALIAS_PREFIX, ""))
    .filter(
      (alias) =>
        /\p{L}/u.test(alias) &&
        alias.length <= MAX_ALIAS_LENGTH &&
        !ANNOTATION.test(alias) &&
        !isProse(alias),
    )
    .flatMap((alias) => {
      const { word, aliases } = parseHeadword(alias);
      return [word, ...aliases];
    });
}

/** Returns false if the word does not end in brackets, or if they are part of it, as in `O(n)` and `氧化铁(III)`. */
function removeTrailingBrackets(headword: Headword): boolean {
  const [, word, space, bracket, content] = TRAILING_BRACKETS.exec(headword.word) ?? [];
  if (word === undefined || ROMAN_NUMERAL.test(content)) return false;
  const isMarked = ALIAS_PREFIX.test(content);
  const aliases = splitAliases(content).filter((name) => isMarked || isAlias(word, name));
  const isNotation = !space && "([".includes(bracket) && /\w$/.test(word) && !HAN.test(content);
  if (isNotation && aliases.length === 0) return false;
  headword.word = word;
  headword.aliases.unshift(...aliases);
  headword.hasQualifier ||= aliases.length === 0;
  return true;
}

/** Text in another script is a translation. In the same script it is a qualifier, unless one is an abbreviation. */
function isAlias(word: string, name: string): boolean {
  if (HAN.test(word) !== HAN.test(name)) return name.length > 1 && !CATEGORY.test(name);
  return isAbbreviation(word, name) || isAbbreviation(name, word);
}

/** True if `short` is a subsequence of `long` with the same first letter. A Chinese prefix, as in 苹果（苹果公司）, is not. */
function isAbbreviation(short: string, long: string): boolean {
  const letters = short.toLowerCase().match(/\p{L}/gu) ?? [];
  if (letters.length < 2 || (HAN.test(short) && long.includes(short))) return false;
  const lowerCase = long.toLowerCase();
  let offset = 0;
  return (
    lowerCase.startsWith(letters[0]!) &&
    letters.every((letter) => (offset = lowerCase.indexOf(letter, offset) + 1) > 0)
  );
}

/** False for a fragment that results from splitting inside brackets, and for one without a name, as in `X—射线`. */
function isCompleteName(name: string): boolean {
  return /\p{L}.*\p{L}|\p{sc=Han}/u.test(name) && name.split(/[(（]/).length === name.split(/[)）]/).length;
}
