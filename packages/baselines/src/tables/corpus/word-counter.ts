import { XinciError } from "@xinci/io";
import { ensureCapacity, StringInterner } from "@xinci/vectors";
import { MAX_DISTINCT_WORDS } from "../limits.ts";

/** Interns and counts words as ranges of their lines, whereas a Map would allocate a string for each token. */
export class WordCounter extends StringInterner {
  counts = new Uint32Array(0);

  override add(text: string, start?: number, end?: number): number {
    const word = super.add(text, start, end);
    if (word === MAX_DISTINCT_WORDS) {
      throw new XinciError(
        "CORPUS_TOO_LARGE",
        `The corpus has more than ${MAX_DISTINCT_WORDS} distinct words. Check its segmentation, or use a part of it.`,
        { details: { limit: MAX_DISTINCT_WORDS } },
      );
    }
    if (word === this.counts.length) this.counts = ensureCapacity(this.counts, word + 1);
    this.counts[word]++;
    return word;
  }
}
