import { quoteText } from "@xinci/io";
import type { TableSource } from "../row-block.ts";
import { WarningCounter } from "../warning-counter.ts";

/** ASCII only: U+3000 and U+00A0 are letters to word2vec and gensim. */
const SEPARATORS = /^$|[ \t\r\n]/g;

/** The word with underscores for the characters that end a word in word2vec's formats. */
export function replaceSpacesWithUnderscores(word: string): string {
  return word.replace(SEPARATORS, "_");
}

/** Replaces the separators in the source's words with underscores, and adds a numeric suffix where a word would collide with one of `enclosingTable`. */
export function renameSpacedWords(
  source: TableSource,
  onWarning?: (message: string) => void,
  enclosingTable = source,
): TableSource {
  return {
    size: source.size,
    dimension: source.dimension,
    async *blocks() {
      const renamed = new WarningCounter();
      let usedNames: Set<string> | undefined;
      for await (const block of source.blocks()) {
        const words = [...block.words];
        for (let row = 0; row < words.length; row++) {
          const underscored = replaceSpacesWithUnderscores(words[row]);
          if (underscored === words[row]) continue;
          usedNames ??= await collectWordsWithUnderscores(enclosingTable);
          let name = underscored;
          for (let suffix = 2; usedNames.has(name); suffix++) name = `${underscored}_${suffix}`;
          usedNames.add(name);
          renamed.add(`${quoteText(words[row])} → ${quoteText(name)}`);
          words[row] = name;
        }
        yield { words, values: block.values };
      }
      if (renamed.count > 0) {
        onWarning?.(
          `renamed ${renamed.formatSummary("word")}, as word2vec formats cannot hold a space or line break in a word. .jsonl and .xv can.`,
        );
      }
    },
  };
}

/** A new name always has an underscore, so only these words can collide with one. */
async function collectWordsWithUnderscores(source: TableSource): Promise<Set<string>> {
  const underscoredWords = new Set<string>();
  for await (const { words } of source.blocks()) {
    for (const word of words) if (word.includes("_")) underscoredWords.add(word);
  }
  return underscoredWords;
}
