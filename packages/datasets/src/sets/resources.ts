import { readCorpus, readGlossary, type GlossaryEntry } from "@xinci/text";
import { z } from "zod";
import { createJsonLinesFormat } from "../files/json-lines.ts";
import { locateFile, type DataOptions } from "../files/locate.ts";
import { parseLines, readTextFile } from "../files/text-file.ts";

/** Taiwan's Revised Dictionary, and the Cross-Strait Language Dictionary, which is for benchmarks only. */
export type DictionaryName = "moe" | "csld";

const ENTRY = createJsonLinesFormat(
  z.object({ word: z.string(), definitions: z.array(z.string()), examples: z.array(z.string()).optional() }),
);

export function locateDictionary(name: DictionaryName, options: DataOptions = {}): Promise<string> {
  return locateFile(`dictionaries/${name}.jsonl.gz`, options);
}

export async function loadDictionary(
  name: DictionaryName,
  options: DataOptions = {},
): Promise<GlossaryEntry[]> {
  return parseLines(await readTextFile(`dictionaries/${name}.jsonl.gz`, options), ENTRY);
}

/** Words of the reference table, with definitions, that must never be training targets. */
export async function loadHeldOut(
  split: "dev" | "test",
  options: DataOptions = {},
): Promise<GlossaryEntry[]> {
  return readGlossary(await locateFile(`heldout/${split}.tsv`, options));
}

export function locateCorpus(options: DataOptions = {}): Promise<string[]> {
  return Promise.all(
    ["wikipedia-sample", "sogou-news"].map((name) => locateFile(`corpus/${name}.txt.gz`, options)),
  );
}

/** The corpus's paragraphs, in batches. */
export async function* streamCorpus(options: DataOptions = {}): AsyncIterable<string[]> {
  yield* readCorpus(await locateCorpus(options));
}

/** The path of the table that the held-out words belong to, for `readTable`. */
export function locateReferenceTable(options: DataOptions = {}): Promise<string> {
  return locateFile("space/zh-news-300.vec.gz", options);
}
