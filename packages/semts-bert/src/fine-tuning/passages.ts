import type { Random } from "@xinci/core";
import type { Corpus } from "@xinci/method";
import { splitSentences, type GlossaryEntry } from "@xinci/text";

/** A sentence to train on, with the one before it. */
export interface Passage {
  previous: string;
  sentence: string;
}

export async function* readCorpusPassages(corpus: Corpus): AsyncIterable<Passage[]> {
  let previous = "";
  for await (const paragraphs of corpus) {
    yield paragraphs.flatMap(splitSentences).map((sentence) => {
      const passage = { previous, sentence };
      previous = sentence;
      return passage;
    });
  }
}

/** The predecessor of the first sentence of a definition or example is its headword. */
export function* listDictionaryPassages(entries: readonly GlossaryEntry[]): Iterable<Passage[]> {
  for (const { word, definitions, examples = [] } of entries) {
    yield [...definitions, ...examples].flatMap((text) =>
      splitSentences(text).map((sentence, index, sentences) => ({
        previous: sentences[index - 1] ?? word,
        sentence,
      })),
    );
  }
}

/** Reservoir sampling of up to `size` passages with distinct sentences, in random order. */
export async function samplePassages(
  batches: AsyncIterable<Passage[]> | Iterable<Passage[]>,
  size: number,
  random: Random,
): Promise<Passage[]> {
  const sample: Passage[] = [];
  const sentences = new Set<string>();
  let passageCount = 0;
  for await (const batch of batches) {
    for (const passage of batch) {
      if (sentences.has(passage.sentence)) continue;
      const slot = ++passageCount <= size ? passageCount - 1 : random.nextInteger(passageCount);
      if (slot >= size) continue;
      sentences.delete(sample[slot]?.sentence);
      // Copied because V8 retains the parent string of a substring.
      sample[slot] = structuredClone(passage);
      sentences.add(sample[slot].sentence);
    }
  }
  return random.shuffle(sample);
}
