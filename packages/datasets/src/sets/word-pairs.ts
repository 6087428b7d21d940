import type { DataOptions } from "../files/locate.ts";
import { parseLines, readTextFile } from "../files/text-file.ts";

export interface WordPair {
  first: string;
  second: string;
  /** The mean human rating, on the set's own scale. */
  score: number;
}

const FILES = {
  "wordsim-240": "eval/wordsim/240.txt",
  "wordsim-296": "eval/wordsim/297.txt",
  "wordsim-297": "eval/wordsim/297.txt",
  cos960: "eval/cos960/COS960_all.txt",
  pku500: "eval/pku500/pku-500.csv",
};

export type WordPairSet = keyof typeof FILES;
export const WORD_PAIR_SETS = Object.keys(FILES) as WordPairSet[];

/** COS960 has each rater's own score after the mean. */
const LINE = /^(\S+)\s+(\S+)\s+(\d+(?:\.\d+)?)(?:\s+\d)*$/;

export async function loadWordPairs(name: WordPairSet, options: DataOptions = {}): Promise<WordPair[]> {
  if (!WORD_PAIR_SETS.includes(name)) {
    throw new RangeError(
      `There is no similarity set named ${name}. Choose from ${WORD_PAIR_SETS.join(", ")}.`,
    );
  }
  const pairs = parseLines(await readTextFile(FILES[name], options), {
    expected: "two words and a score, with tabs or spaces between them",
    skip: /^#/,
    parse(line) {
      const [, first, second, score] = LINE.exec(line) ?? [];
      return score ? { first, second, score: Number(score) } : undefined;
    },
  });
  return name === "wordsim-296"
    ? pairs.filter(({ first, second }) => `${first} ${second}` !== "OPEC 石油")
    : pairs;
}
