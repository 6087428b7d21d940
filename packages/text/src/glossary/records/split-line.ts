import { isProse } from "../text-patterns.ts";

export interface SplitLine {
  /** A headword or a label. */
  key: string;
  value: string;
  /** True if brackets or bold type enclose the key. */
  isEnclosed: boolean;
}

/** A colon, except in 16:9, std::vector, https:// and [sound:a.mp3]. */
export const COLON = /[：︰﹕]|::(?= )|(?<!:|\[sound)(?:(?<!\d):(?!:|\/\/)|:(?![:\d]|\/\/))/;
const DASH = /\s(?:--?|[–=])\s|—+|－{2}|→/;
const WIDE_SPACE = /(?<=\S)(?:\u3000|\t| {2})\s*(?=\S)/;
/** A space is unambiguous only if the line has no other and ends in a full stop. */
const SINGLE_SPACE = / (?<=^\S{1,30} )(?=\S+。\s*$)/;
const SEPARATORS = [COLON, DASH, WIDE_SPACE, SINGLE_SPACE];

/** `【词】` or `**词**`, then an optional translation, then an optional separator. */
const ENCLOSED_KEY =
  /^\s*(?:[【〖［]([^】〗］]+)[】〗］]|\*\*((?:[^*]|\*(?!\*))+?)[:：]?\*\*)(?:\s*[(（]([^()（）]*)[)）](?=\s*(?:[:：—–-]|$)|(?<=\w.)\s)|\s+([a-zA-Z][\w -]{0,60})(?=：))?(\s*(?:[:：]|[—–]+|--?\s)|\s|$)?/;
const BRACKETED = /[(（][^()（）]*[)）]|`[^`]*`/g;
const SAMPLE_SIZE = 1000;
const MAX_KEY_LENGTH = 80;

/** Selects the separator that follows a plausible word on the most lines. */
export function chooseSeparator(lines: readonly string[]): RegExp {
  const sample = lines.slice(0, SAMPLE_SIZE);
  const counts = SEPARATORS.map(
    (separator) =>
      sample.filter((line) => {
        const split = splitLine(line, separator);
        return split && !split.isEnclosed && isPlausibleKey(split.key);
      }).length,
  );
  const bestCount = Math.max(...counts);
  // A dash or a space on a few lines is punctuation.
  return bestCount < sample.length / 4 ? COLON : SEPARATORS[counts.indexOf(bestCount)];
}

/** Splits `词：释义`, `词 — 释义`, `【词】释义` or `**词** 释义`. Returns undefined if the line has no key. */
export function splitLine(line: string, separator: RegExp): SplitLine | undefined {
  const enclosed = ENCLOSED_KEY.exec(line);
  if (enclosed) {
    const [prefix, bracketedKey, boldKey, remark, translation = remark, delimiter] = enclosed;
    const value = line.slice(prefix.length);
    // Bold type at the start of a sentence, as in **Pod**是…, is emphasis.
    if (bracketedKey || delimiter !== undefined || /[:：]\*\*$/.test(prefix)) {
      return {
        key: (bracketedKey ?? boldKey) + (translation ? `（${translation}）` : ""),
        value,
        isEnclosed: true,
      };
    }
  }
  // A separator inside brackets or a code span, as in 污点（英语：Taint）, does not count.
  const masked = /[(（`]/.test(line) ? line.replace(BRACKETED, (text) => "_".repeat(text.length)) : line;
  const match =
    separator.exec(masked) ?? (separator === COLON ? /(?<=^\s*\d+):(?=\d+\p{sc=Han})/u.exec(masked) : null);
  if (!match || line.slice(0, match.index).trim() === "") return undefined;
  return {
    key: line.slice(0, match.index),
    value: line.slice(match.index + match[0].length),
    isEnclosed: false,
  };
}

export function isPlausibleKey(key: string): boolean {
  const word = key.replace(BRACKETED, "");
  return word.length <= MAX_KEY_LENGTH && !word.includes("，") && !isProse(word);
}
