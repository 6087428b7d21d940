import type { TableFrame } from "@xinci/core";
import type { Encoder } from "@xinci/lexicon";
import type { GlossaryEntry } from "@xinci/text";
import { LRUCache } from "lru-cache";
import type { Combine } from "./combine.ts";

export interface WordText {
  word: string;
  text: string;
}

/** Encodes each text to a vector in the normalised space, or to undefined if the text gives no evidence. */
export type TextEncoder = (texts: readonly WordText[]) => Promise<(Float32Array | undefined)[]>;

/** The size of the LRU cache of text vectors, which lets a word gain a text without re-encoding its others. */
const CACHED_TEXT_COUNT = 10_000;

/** Returns the entry's definitions, or else its usage sentences (n-CTE), or else one empty text. */
export function collectTexts({ word, definitions, examples = [] }: GlossaryEntry): WordText[] {
  return ([definitions, examples].find(({ length }) => length > 0) ?? [""]).map((text) => ({ word, text }));
}

/** Encodes each entry's texts, omitting those that give no vector. */
export async function encodeEntryTexts(
  entries: readonly GlossaryEntry[],
  encodeTexts: TextEncoder,
): Promise<Float32Array[][]> {
  const texts = entries.map(collectTexts);
  const vectors = await encodeTexts(texts.flat());
  let end = 0;
  return texts.map(({ length }) =>
    vectors.slice(end, (end += length)).filter((vector) => vector !== undefined),
  );
}

export function memoizeEncoder(encodeTexts: TextEncoder): TextEncoder {
  const cache = new LRUCache<string, Float32Array>({ max: CACHED_TEXT_COUNT });
  const getCacheKey = ({ word, text }: WordText) => `${word}\n${text}`;
  return async (texts) => {
    const vectors = texts.map((text) => cache.get(getCacheKey(text)));
    const missIndices = [...texts.keys()].filter((index) => !vectors[index]);
    const encoded = await encodeTexts(missIndices.map((index) => texts[index]));
    // Copied, because a view would retain the buffer of its entire batch.
    missIndices.forEach((index, row) =>
      cache.set(getCacheKey(texts[index]), (vectors[index] = encoded[row]?.slice())),
    );
    return vectors;
  };
}

/** Composes a text encoder and an aggregator into an `Encoder`. */
export function encodeByTexts(encodeTexts: TextEncoder, combine: Combine, frame: TableFrame): Encoder {
  const encodeCached = memoizeEncoder(encodeTexts);
  return async (entries) => {
    const words = await encodeEntryTexts(entries, encodeCached);
    const combined = await combine(words.filter(({ length }) => length > 0));
    let nextIndex = 0;
    return words.map(({ length }) =>
      length > 0 ? { vector: frame.inverseTransform(combined[nextIndex++]) } : undefined,
    );
  };
}
