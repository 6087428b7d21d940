import { Random } from "@xinci/core";
import { XinciError } from "@xinci/io";
import { foldScript } from "@xinci/text";
import type { VectorTable } from "@xinci/vectors";
import { createSpellingLookup } from "../table-lookups.ts";

export interface ChooseOptions {
  /** The fraction of words whose vectors are removed. Defaults to 0.1, as in the CTE paper. */
  share?: number;
  /** Also select the words that the table lacks. */
  includeMissing?: boolean;
  seed?: number;
}

/** Methods use single characters as evidence, and dictionaries do not define numbers or punctuation. */
const ELIGIBLE = /^\p{Script=Han}{2,}$/u;

/**
 * The sorted OOV words of a downstream task. Whether a word is selected depends only on `seed` and the word, so
 * `chooseNewWords(table.words, table)` contains every word that any task or sample removes.
 */
export function chooseNewWords(
  words: Iterable<string>,
  table: VectorTable,
  { share = 0.1, includeMissing = false, seed = 1 }: ChooseOptions = {},
): string[] {
  if (!(share >= 0 && share <= 1))
    throw new XinciError("INVALID_OPTION", `share must be from 0 to 1, not ${share}.`, {
      details: { option: "share", value: share },
    });
  const findSpelling = createSpellingLookup(table);
  const isRemoved = (word: string) => new Random(seed, "new word", foldScript(word)).next() < share;
  return [...new Set(words)]
    .filter(
      (word) => ELIGIBLE.test(word) && (findSpelling(word) === undefined ? includeMissing : isRemoved(word)),
    )
    .sort();
}
