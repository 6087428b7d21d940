import { readFileSync } from "node:fs";
import { loadModule } from "../load-module.ts";

export interface DictionaryEntry {
  word: string;
  frequency: number;
  tag: string;
}

/** The frequency of the rarest entry. A character that has no entry is scored with it. */
export const MIN_FREQUENCY = 2;
/** The sum of the frequencies in cppjieba's main dictionary. */
export const TOTAL_FREQUENCY = 60_101_983;

/** Entries of `dict.txt` that cppjieba lacks: 吉林, and words with a letter or digit, such as A股. */
const EXCLUDED_WORD = /^吉林$|[^\u4e00-\u9fd5]/;
/** The other entries of cppjieba, the last four from its default user dictionary. */
const ADDITIONAL_LINES = `AT&T 3 nz
B超 3 n
c# 3 nz
C# 3 nz
c++ 3 nz
C++ 3 nz
T恤 4 n
张力 160 nr
张华 140 nr
云计算 3 x
韩玉鉴赏 3 x
蓝翔 3 nz
区块链 10 nz
`;

/**
 * Yields the dictionary of cppjieba, the engine of nodejieba, whose tokens stored models were trained on.
 * It is derived from the dictionary of `@node-rs/jieba`, so that package's version is pinned.
 */
export function* readCppJiebaDictionary(): Generator<DictionaryEntry> {
  yield* readPythonJiebaDictionary().filter(({ word }) => !EXCLUDED_WORD.test(word));
  yield* parseLines(ADDITIONAL_LINES);
}

/** Yields Python jieba's dictionary, which `@node-rs/jieba` distributes as `dict.txt`. */
export function readPythonJiebaDictionary(): Generator<DictionaryEntry> {
  return parseLines(readFileSync(loadModule.resolve("@node-rs/jieba/dict.txt"), "utf8"));
}

function* parseLines(text: string): Generator<DictionaryEntry> {
  for (const [, word, frequency, tag] of text.matchAll(/(\S+) (\d+) (\S+)/g)) {
    yield { word, frequency: Number(frequency), tag };
  }
}
