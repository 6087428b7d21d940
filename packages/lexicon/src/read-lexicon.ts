import { foldScript, type GlossaryEntry } from "@xinci/text";
import { readExcerpt, type ReadOptions, type TableSource } from "@xinci/vectors";
import { MAX_FREQUENT_WORDS } from "./frequency-order.ts";
import { Lexicon } from "./lexicon.ts";
import { SubstringBloomFilter } from "./substring-bloom-filter.ts";

export interface ReadLexiconOptions extends ReadOptions {
  /** As for `Lexicon.from`. */
  frequentWords?: readonly string[];
  /** Load only the frequent words, and the rare words that occur in these entries. */
  glossary?: readonly GlossaryEntry[];
}

export interface LexiconFile {
  lexicon: Lexicon;
  /** Every row of the table, including those that `lexicon` omits. */
  fullTable: TableSource;
  /** Whether `lexicon` has every row of the full table that `entry` needs. */
  coversEntry(entry: GlossaryEntry): boolean;
}

export async function readLexicon(
  path: string,
  { glossary, frequentWords = [], ...options }: ReadLexiconOptions = {},
): Promise<LexiconFile> {
  const omittedNorms: number[] = [];
  // Built lazily: most tables have no more than `MAX_FREQUENT_WORDS` rows.
  let substringFilter: SubstringBloomFilter | undefined;
  let frequent: Set<string> | undefined;
  const {
    table,
    rows,
    whole: fullTable,
  } = await readExcerpt(path, {
    ...options,
    head: glossary ? MAX_FREQUENT_WORDS : Infinity,
    keep(word, _vector, vectorNorm) {
      substringFilter ??= new SubstringBloomFilter(glossary!);
      frequent ??= new Set(frequentWords.map((listed) => foldScript(listed)));
      const key = foldScript(word);
      if (substringFilter.hasKey(key) || frequent.has(key)) return true;
      // word2vec's formats spell a term's spaces as underscores.
      if (key.includes("_") && substringFilter.hasKey(key.replaceAll("_", " "))) return true;
      omittedNorms.push(vectorNorm);
      return false;
    },
  });
  const excerpt = { rows, omittedNorms: new Float32Array(omittedNorms.splice(0)) };
  return {
    lexicon: Lexicon.from(table, { frequentWords, excerpt }),
    fullTable,
    coversEntry: (entry) => fullTable === table || substringFilter!.hasEntry(entry),
  };
}
