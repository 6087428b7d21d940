import { MAX_CORPUS_LINE_LENGTH, MAX_TEXTS_PER_WORD, type GlossaryEntry } from "@xinci/text";
import { checkInteger } from "../check-integer.ts";
import { foldText, hashCodeUnits, mixBits, writeFoldedText } from "../code-units.ts";
import { loadDictionary, type WordBatches } from "../load-dictionary.ts";
import { visitSentences, type CorpusOptions } from "../read-sentences.ts";
import { computeRankCost, type Segmenter } from "../segmenter.ts";
import { NO_NODE } from "../trie.ts";
import { cleanUsage, findUsageRange, type Range } from "../usage-range.ts";
import { UsageSample } from "./usage-sample.ts";
import { isAtWordBoundaries } from "./word-boundaries.ts";

export interface UsageOptions extends CorpusOptions {
  /** The table's words. A term is not matched inside one of them. */
  knownWords?: WordBatches;
  /** The sample size per entry. Defaults to 32. */
  maxUsages?: number;
}

export interface EntriesWithUsages {
  /** Copies of the entries, with the usages appended to `examples`. */
  entries: GlossaryEntry[];
  /** The number of usages appended to each entry. */
  usageCounts: number[];
}

interface Term {
  sample: UsageSample;
  /** Mixed into the priorities, so that different terms sample different sentences. */
  salt: number;
}

/** A term is segmented as a word of this frequency rank, unless the table ranks it higher. */
const TERM_RANK = 3000;

/** Appends a deterministic sample of the sentences that use each entry's word or aliases to its `examples`. */
export async function addUsages(
  entries: readonly GlossaryEntry[],
  files: readonly string[],
  { knownWords = [], maxUsages = 32, ...options }: UsageOptions = {},
): Promise<EntriesWithUsages> {
  checkInteger("maxUsages", maxUsages, 1, MAX_TEXTS_PER_WORD);
  const sampler = new UsageSampler(await loadDictionary(knownWords));
  const samples = entries.map((entry) => sampler.addEntry(entry, maxUsages));
  await visitSentences(files, options, (sentence) => sampler.scanSentence(sentence));

  const usages = entries.map(({ examples = [] }, index) =>
    samples[index].texts
      .filter((text) => !examples.includes(text))
      .slice(0, Math.max(0, MAX_TEXTS_PER_WORD - examples.length)),
  );
  return {
    entries: entries.map((entry, index) =>
      usages[index].length > 0
        ? { ...entry, examples: [...(entry.examples ?? []), ...usages[index]] }
        : { ...entry },
    ),
    usageCounts: usages.map(({ length }) => length),
  };
}

class UsageSampler {
  readonly #segmenter: Segmenter;
  /** By trie node: the terms that end there. An empty list marks a proper prefix of a term. */
  readonly #termsByNode: (Term[] | undefined)[];
  readonly #codes = new Uint16Array(MAX_CORPUS_LINE_LENGTH);

  constructor(segmenter: Segmenter) {
    this.#segmenter = segmenter;
    this.#termsByNode = Array.from({ length: segmenter.trie.nodeCount });
  }

  addEntry({ word, aliases = [] }: GlossaryEntry, maxUsages: number): UsageSample {
    const term = { sample: new UsageSample(maxUsages), salt: hashCodeUnits(foldText(word), 0, word.length) };
    for (const spelling of [word, ...aliases].filter(Boolean)) {
      const id = this.#segmenter.addWord(spelling, computeRankCost(TERM_RANK));
      const codes = foldText(spelling);
      for (let end = 1; end <= codes.length; end++) {
        this.#termsByNode[this.#segmenter.findWordId(codes, 0, end)] ??= [];
      }
      this.#termsByNode[id]!.push(term);
    }
    return term.sample;
  }

  scanSentence(sentence: string): void {
    const { trie } = this.#segmenter;
    const codes = this.#codes;
    writeFoldedText(sentence, codes);
    for (let start = 0; start < sentence.length; start++) {
      let node = codes[start];
      for (let end = start + 1; node !== NO_NODE; end++) {
        const terms = this.#termsByNode[node];
        if (!terms) break;
        if (terms.length > 0) this.#sampleMatch(sentence, [start, end], terms);
        node = end < sentence.length ? trie.findChild(node, codes[end]) : NO_NODE;
      }
    }
  }

  #sampleMatch(sentence: string, match: Range, terms: readonly Term[]): void {
    const range = findUsageRange(sentence.length, match);
    if (!range) return;
    const hash = hashCodeUnits(this.#codes, range[0], range[1]);
    for (const { sample, salt } of terms) {
      const priority = mixBits(hash ^ salt);
      // Most matches of a frequent term fail this test, which is much cheaper than the next.
      if (!sample.acceptsPriority(priority)) continue;
      if (!isAtWordBoundaries(this.#segmenter, this.#codes.subarray(0, sentence.length), match)) return;
      sample.addText(cleanUsage(sentence.slice(...range)), priority);
    }
  }
}
