import { Random } from "@xinci/core";
import { Vocabulary, type TrainingSet } from "@xinci/lexicon";
import type { Corpus } from "@xinci/method";
import { foldScript, splitSentences } from "@xinci/text";

const MAX_USAGES = 32;
const MAX_SENTENCE_LENGTH = 120;

/** Returns a reservoir sample of the sentences of `corpus` for each target word. */
export async function collectUsages(
  corpus: Corpus,
  { lexicon, targets }: TrainingSet,
): Promise<Map<string, string[]>> {
  const vocabulary = new Vocabulary(lexicon);
  const random = new Random("usages");
  const samples = new Map(targets.map(({ word }) => [word, { count: 0, sentences: [] as string[] }]));
  for await (const lines of corpus) {
    for (const sentence of lines.flatMap((line) => splitSentences(foldScript(line)))) {
      if (sentence.length > MAX_SENTENCE_LENGTH) continue;
      for (const { key } of vocabulary.segment(sentence)) {
        const sample = samples.get(key);
        if (!sample) continue;
        const slot = sample.count < MAX_USAGES ? sample.count : random.nextInteger(sample.count + 1);
        if (slot < MAX_USAGES) sample.sentences[slot] = sentence;
        sample.count++;
      }
    }
  }
  return new Map(samples.entries().map(([word, { sentences }]) => [word, [...new Set(sentences)]]));
}
