import { XinciError } from "@xinci/io";
import type { Corpus } from "@xinci/method";
import { foldScript, type GlossaryEntry } from "@xinci/text";
import { findSentences } from "./find-sentences.ts";

/** A word's texts, in the order in which they are used as shots. */
export interface WordTexts {
  word: string;
  definitions: string[];
  /** The dictionaries' usage examples. */
  examples: string[];
  /** Corpus sentences that use the word. */
  sentences: string[];
}

export interface TextSources {
  /** Searched in this order, in either script. */
  dictionaries: readonly (readonly GlossaryEntry[])[];
  /** Read only until every word has `shots` texts. */
  corpus?: Corpus;
  shots?: number;
}

/** For a given number of shots, the number of words in total and the number that meet each condition. */
export interface Coverage {
  words: number;
  /** At least one definition. */
  defined: number;
  /** Every shot is a definition. */
  byDefinitions: number;
  /** Every shot is a definition or an example. */
  byDictionary: number;
  /** Every shot is a definition, an example or a corpus sentence. */
  byAnyText: number;
  /** No text of any kind. */
  withoutText: number;
}

/** Every definition and example of each word, and as many corpus sentences as it lacks for `shots` texts. */
export async function findTexts(
  words: readonly string[],
  { dictionaries, corpus = [], shots = 5 }: TextSources,
): Promise<WordTexts[]> {
  const entries = new Map<string, GlossaryEntry[]>(words.map((word) => [foldScript(word), []]));
  for (const entry of dictionaries.flat()) entries.get(foldScript(entry.word))?.push(entry);
  const dictionaryTexts = words.map((word) => {
    const collectTexts = (field: "definitions" | "examples") => [
      ...new Set(entries.get(foldScript(word))!.flatMap((entry) => entry[field] ?? [])),
    ];
    return { word, definitions: collectTexts("definitions"), examples: collectTexts("examples") };
  });
  const missingCounts = dictionaryTexts.map(
    ({ word, definitions, examples }) => [word, shots - definitions.length - examples.length] as const,
  );
  const sentences = await findSentences(new Map(missingCounts), corpus);
  return dictionaryTexts.map((texts) => ({ ...texts, sentences: sentences.get(texts.word) ?? [] }));
}

/** A word's first texts. They are all passed as definitions, so that every method reads the same ones. */
export function takeShots(
  { word, definitions, examples, sentences }: WordTexts,
  shots: number,
): GlossaryEntry {
  if (!(shots >= 1))
    throw new XinciError("INVALID_OPTION", `shots must be at least 1, not ${shots}.`, {
      details: { option: "shots", value: shots },
    });
  return { word, definitions: [...definitions, ...examples, ...sentences].slice(0, shots) };
}

export function coverageOf(texts: readonly WordTexts[], shots: number): Coverage {
  const countWords = (minTextCount: number, ...fields: Exclude<keyof WordTexts, "word">[]) =>
    texts.filter((word) => fields.flatMap((field) => word[field]).length >= minTextCount).length;
  return {
    words: texts.length,
    defined: countWords(1, "definitions"),
    byDefinitions: countWords(shots, "definitions"),
    byDictionary: countWords(shots, "definitions", "examples"),
    byAnyText: countWords(shots, "definitions", "examples", "sentences"),
    withoutText: texts.length - countWords(1, "definitions", "examples", "sentences"),
  };
}
