import { readGlossary, type GlossaryEntry } from "@xinci/text";
import { readTable } from "@xinci/vectors";

export interface BenchmarkInputs {
  words: readonly string[];
  entries: GlossaryEntry[];
  files: string[];
}

/** Reads the command line's TABLE, GLOSSARY and CORPUS_FILE arguments. */
export async function readInputs(): Promise<BenchmarkInputs> {
  const [table, glossary, ...files] = process.argv.slice(2);
  if (files.length === 0) throw new Error(`Usage: node ${process.argv[1]} TABLE GLOSSARY CORPUS_FILE...`);
  return { words: (await readTable(table)).words, entries: await readGlossary(glossary), files };
}
