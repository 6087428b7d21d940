import type { DataOptions } from "../files/locate.ts";
import { parseLines, readTextFile } from "../files/text-file.ts";

/** A category code ends in `=` for synonyms, `#` for related words and `@` for a single word. */
const LINE = /^[A-Z][a-z]\d\d[A-Z]\d\d([=#@])\s+(.+)$/;

/** The synonym sets of the extended Tongyici Cilin thesaurus. A word with several senses is in several sets. */
export async function loadCilin(options: DataOptions = {}): Promise<string[][]> {
  const categories = parseLines(await readTextFile("eval/cilin/cilin.txt", options, "gb18030"), {
    expected: "a category code and its words, separated by spaces",
    parse(line) {
      const match = LINE.exec(line);
      return match ? { relation: match[1], words: match[2].split(/\s+/) } : undefined;
    },
  });
  return categories.filter(({ relation }) => relation === "=").map(({ words }) => words);
}
