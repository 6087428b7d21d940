import { loadDictionaryTrie, NO_NODE, ROOT_NODE } from "./dictionary-trie.ts";
import { MIN_FREQUENCY, TOTAL_FREQUENCY } from "./dictionary.ts";
import { segmentWithHmm } from "./hmm.ts";

const UNKNOWN_LOG_PROBABILITY = Math.log(MIN_FREQUENCY / TOTAL_FREQUENCY);
/** A separator, or the text between two separators. No word crosses a separator. */
const BLOCK = /[^ \t\n，。]+|[^]/g;
/** Outside dictionary words: a non-ASCII run, an identifier, a number or any other character. */
const UNKNOWN_TOKEN = /[\u0080-\uffff]+|[a-zA-Z][a-zA-Z0-9]*|[0-9][0-9.]*|[^]/g;

/**
 * Splits a text into words, spaces and punctuation, exactly as nodejieba 3.4.4 does with its HMM enabled.
 * A lone surrogate is returned as U+FFFD.
 */
export function segment(text: string): string[] {
  const words: string[] = [];
  for (const block of text.toWellFormed().match(BLOCK) ?? []) {
    if (block.length === 1) words.push(block);
    else segmentBlock(block, words);
  }
  return words;
}

function segmentBlock(block: string, words: string[]): void {
  const wordLengths = findMostProbablePath(block);
  let runStart = 0;
  for (let index = 0; index < block.length; index += wordLengths[index]) {
    if (wordLengths[index] === 1) continue;
    segmentUnknownRun(block.slice(runStart, index), words);
    runStart = index + wordLengths[index];
    words.push(block.slice(index, runStart));
  }
  segmentUnknownRun(block.slice(runStart), words);
}

/** For each offset, the length of the first word on the most probable path from there. The shorter word wins a tie. */
function findMostProbablePath(block: string): number[] {
  const trie = loadDictionaryTrie();
  const wordLengths: number[] = Array(block.length);
  const scores: number[] = Array(block.length + 1);
  scores[block.length] = 0;
  for (let start = block.length - 1; start >= 0; start--) {
    const codeUnit = block.charCodeAt(start);
    const isLowSurrogate = (codeUnit & 0xfc00) === 0xdc00;
    let node = trie.findChild(ROOT_NODE, codeUnit);
    scores[start] =
      scores[start + 1] + (isLowSurrogate ? 0 : trie.logProbabilities[node] || UNKNOWN_LOG_PROBABILITY);
    wordLengths[start] = 1;
    for (let last = start + 1; last < block.length && node !== NO_NODE; last++) {
      node = trie.findChild(node, block.charCodeAt(last));
      const logProbability = trie.logProbabilities[node];
      if (logProbability !== 0 && scores[last + 1] + logProbability > scores[start]) {
        scores[start] = scores[last + 1] + logProbability;
        wordLengths[start] = last + 1 - start;
      }
    }
  }
  return wordLengths;
}

/** Segments consecutive characters that the most probable path left as single words. */
function segmentUnknownRun(run: string, words: string[]): void {
  if (run.length === 1) words.push(run);
  if (run.length <= 1) return;
  for (const token of run.match(UNKNOWN_TOKEN)!) {
    if (token.charCodeAt(0) < 0x80) words.push(token);
    else segmentWithHmm(token, words);
  }
}
