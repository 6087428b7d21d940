import type { Jieba } from "@node-rs/jieba";
import { XinciError } from "@xinci/io";
import { loadModule } from "../load-module.ts";

// jieba's hidden Markov model labels each character as the beginning, middle or end of a word, or as a
// single-character word. A set of these states is a bit mask.
const BEGIN = 1;
const MIDDLE = 2;
const END = 4;
const SINGLE = 8;

// Characters that only one state emits. Written into a text, they constrain the Viterbi path.
const BEGIN_ONLY = "佴";
const END_ONLY = "婨";
const SINGLE_ONLY = "丂";
/** The model prefers these two characters as one word, and the decoder splits them when all paths tie. */
const PROBE_WORD = "葡萄";
/** The only character outside the unified ideographs that the model emits, always in state `SINGLE`. */
const RATIO_SIGN = "∶";
const MODELLED_CHARACTER = /[\u4e00-\u9fd5∶]/;

let decoder: Jieba | undefined;
const emittingStatesByCodeUnit = new Int8Array(0x10000).fill(-1);

/**
 * Appends the words of a run of non-ASCII characters to `words`, as cppjieba's HMM does. It differs from
 * `@node-rs/jieba` when no path has nonzero probability, as in any run with punctuation: the longest prefix
 * that can end in state `END` is decoded with that constraint, and the other characters are single words.
 */
export function segmentWithHmm(run: string, words: string[]): void {
  let reachableStates = SINGLE;
  let prefixLength = 0;
  for (let index = 0; index < run.length && reachableStates !== 0; index++) {
    const afterOpenWord = reachableStates & (BEGIN | MIDDLE) ? MIDDLE | END : 0;
    const afterClosedWord = reachableStates & (END | SINGLE) ? BEGIN | SINGLE : 0;
    reachableStates = (afterOpenWord | afterClosedWord) & getEmittingStates(run.charCodeAt(index));
    if (reachableStates & END) prefixLength = index + 1;
  }

  let offset = 0;
  if (prefixLength > 0) {
    // The last character's emission probability is the same on every path that ends in `END`.
    const input = reachableStates & (END | SINGLE) ? run : run.slice(0, prefixLength - 1) + END_ONLY;
    for (const { length } of decodeText(input)) words.push(run.slice(offset, (offset += length)));
  }
  for (const character of run.slice(offset)) words.push(character);
}

/** The states that emit a character. The model is compiled into the native module, so it is probed. */
function getEmittingStates(codeUnit: number): number {
  if (emittingStatesByCodeUnit[codeUnit] === -1) {
    const character = String.fromCharCode(codeUnit);
    emittingStatesByCodeUnit[codeUnit] = MODELLED_CHARACTER.test(character)
      ? (hasPossiblePath(character + END_ONLY) ? BEGIN : 0) |
        (hasPossiblePath(BEGIN_ONLY + character + END_ONLY) ? MIDDLE : 0) |
        (hasPossiblePath(BEGIN_ONLY + character) ? END : 0) |
        (hasPossiblePath(character) ? SINGLE : 0)
      : 0;
  }
  return emittingStatesByCodeUnit[codeUnit];
}

function hasPossiblePath(text: string): boolean {
  return decodeText(text + SINGLE_ONLY + PROBE_WORD).at(-1) === PROBE_WORD;
}

function decodeText(text: string): string[] {
  return (decoder ??= createDecoder()).cut(text.replaceAll(RATIO_SIGN, SINGLE_ONLY), true);
}

/** A segmenter with an empty dictionary, which passes all text to the HMM. */
function createDecoder(): Jieba {
  try {
    const nativeModule = loadModule("@node-rs/jieba") as typeof import("@node-rs/jieba");
    return new nativeModule.Jieba();
  } catch (cause) {
    const platform = `${process.platform}-${process.arch}`;
    throw new XinciError(
      "SEGMENTER_UNAVAILABLE",
      `Cannot segment text: the prebuilt module of @node-rs/jieba for ${platform} did not load. ` +
        "Reinstall on this machine, with optional dependencies included.",
      { details: { platform }, cause },
    );
  }
}
