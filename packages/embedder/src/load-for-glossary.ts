import type { GlossaryEntry } from "@xinci/text";
import { Embedder, type LoadOptions } from "./embedder.ts";

export interface CorpusOptions {
  /** Text or JSON Lines files. */
  files: readonly string[];
  encoding?: string;
  /** In bytes of the files. */
  onProgress?: (doneBytes: number, totalBytes: number) => void;
}

export interface LoadForGlossaryOptions extends Omit<LoadOptions, "glossary"> {
  corpus?: CorpusOptions;
  /** Loads every row of a large table, as `evaluate` requires. */
  allRows?: boolean;
}

/** Loads an embedder for `glossary`, and returns the entries with their usages in `corpus` appended as examples. */
export async function loadForGlossary(
  glossary: readonly GlossaryEntry[],
  { corpus, allRows, ...options }: LoadForGlossaryOptions = {},
): Promise<{ embedder: Embedder; entries: readonly GlossaryEntry[] }> {
  const embedder = await Embedder.load({ ...options, glossary: allRows ? undefined : glossary });
  if (!corpus) return { embedder, entries: glossary };
  const { addUsages } = await import("@xinci/corpus");
  const { files, ...corpusOptions } = corpus;
  const { entries } = await addUsages(glossary, files, {
    ...corpusOptions,
    knownWords: [embedder.table.words],
  });
  if (embedder.fullTable === embedder.table) return { embedder, entries };
  // The usages contain rare words whose rows the first pass did not load. Its warnings are not repeated.
  return { embedder: await Embedder.load({ ...options, onWarning: undefined, glossary: entries }), entries };
}
