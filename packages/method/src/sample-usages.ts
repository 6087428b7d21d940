import { Random } from "@xinci/core";
import { XinciError } from "@xinci/io";
import { foldScript, segment, splitSentences, tag } from "@xinci/text";
import type { Lexicon, Target } from "@xinci/lexicon";
import type { Corpus } from "./corpus.ts";

/** The ratio of nouns, verbs, adjectives and adverbs, keyed by the first letter of jieba's POS tag. */
const CLASS_RATIOS = { n: 9, v: 1, a: 1, d: 1 };
const MIN_COUNT = 6;
const SENTENCES_PER_WORD = 4;
const MAX_SENTENCE_LENGTH = 120;

/** Counts the table's words, and keeps a reservoir sample of each word's sentences. */
async function scanCorpus(corpus: Corpus, lexicon: Lexicon, random: Random) {
  const usagesByWord = new Map<string, { count: number; sentences: string[] }>();
  for await (const lines of corpus) {
    for (const sentence of lines.flatMap((line) => splitSentences(foldScript(line)))) {
      if (sentence.length > MAX_SENTENCE_LENGTH) continue;
      for (const word of segment(sentence)) {
        let usages = usagesByWord.get(word);
        if (!usages) {
          if (lexicon.find(word) < 0) continue;
          usagesByWord.set(word, (usages = { count: 0, sentences: [] }));
        }
        const slot = usages.count < SENTENCES_PER_WORD ? usages.count : random.nextInteger(usages.count + 1);
        if (slot < SENTENCES_PER_WORD) usages.sentences[slot] = sentence;
        usages.count++;
      }
    }
  }
  return usagesByWord;
}

/**
 * Samples words of the table that occur at least `MIN_COUNT` times, in `CLASS_RATIOS`, with some of their
 * sentences as `examples` (CTE paper, Section IV-A). The scarcest non-empty class determines the sample size.
 */
export async function sampleUsages(corpus: Corpus, lexicon: Lexicon, seed: number): Promise<Target[]> {
  const random = new Random(seed, "usages");
  const frequentWords = [...(await scanCorpus(corpus, lexicon, random))]
    .filter(([, { count }]) => count >= MIN_COUNT)
    .map(([word, { sentences }]) => ({ word, sentences, wordClass: tag(word)[0].tag[0] }));
  const classes = Object.entries(CLASS_RATIOS)
    .map(([letter, ratio]) => ({
      ratio,
      words: frequentWords.filter(({ wordClass }) => wordClass === letter),
    }))
    .filter(({ words }) => words.length > 0);
  if (classes.length === 0) {
    throw new XinciError(
      "CORPUS_TOO_SMALL",
      `The corpus uses no noun, verb, adjective or adverb of the table ${MIN_COUNT} times or more. ` +
        "Give a larger corpus of Chinese sentences, or train without one.",
      { details: { minCount: MIN_COUNT } },
    );
  }
  const wordsPerRatioUnit = Math.min(...classes.map(({ ratio, words }) => Math.ceil(words.length / ratio)));
  return classes
    .flatMap(({ ratio, words }) => random.shuffle(words).slice(0, ratio * wordsPerRatioUnit))
    .map(({ word, sentences }) => ({
      word,
      row: lexicon.find(word),
      definitions: [],
      examples: [...new Set(sentences)],
    }));
}
