import type { Neighbour } from "@xinci/embedder";
import { wholeNumber } from "@xinci/terminal";
import type { Command } from "commander";
import {
  createEmbedderCommand,
  getReadOptions,
  importEmbedder,
  loadEmbedder,
  type EmbedderOptions,
} from "../embedder-options.ts";
import { addGlossaryOptions, loadGlossary, type GlossaryOptions } from "../glossary-options.ts";
import { isModel } from "../model-source.ts";

interface SimilarOptions extends EmbedderOptions, GlossaryOptions {
  define?: string[];
  glossary?: string;
  k: number;
  json?: boolean;
}

async function findNeighbours(
  word: string,
  { define: definitions = [], glossary: glossaryPath, k, ...otherOptions }: SimilarOptions,
): Promise<Neighbour[]> {
  // Without a glossary, --encoding refers to the table.
  const options =
    glossaryPath === undefined ? { tableEncoding: otherOptions.encoding, ...otherOptions } : otherOptions;
  if (
    glossaryPath === undefined &&
    definitions.length === 0 &&
    !options.corpus &&
    !(await isModel(options.vectors))
  ) {
    // Unlike the package's main entry point, this one does not load the inference code.
    const { similarInTable } = await import("@xinci/embedder/similar-in-table");
    return similarInTable(word, { ...getReadOptions(options), vectors: options.vectors, k });
  }
  const glossary = glossaryPath === undefined ? [] : await loadGlossary(glossaryPath, options);
  const { entriesFor } = await importEmbedder();
  const { embedder, entries } = await loadEmbedder(entriesFor({ word, definitions }, glossary), options);
  return embedder.similar(entries[0].word, { k, glossary: entries });
}

async function runSimilar(word: string, { json, ...options }: SimilarOptions): Promise<void> {
  const neighbours = (await findNeighbours(word, options)).map((neighbour) => ({
    word: neighbour.word,
    similarity: neighbour.similarity,
  }));
  if (json) console.log(JSON.stringify(neighbours));
  else
    for (const neighbour of neighbours) console.log(`${neighbour.word}\t${neighbour.similarity.toFixed(3)}`);
}

export function createSimilarCommand(): Command {
  return addGlossaryOptions(createEmbedderCommand("similar"))
    .description("list the table's words that are nearest to a known or a new word")
    .argument("<word>")
    .option(
      "--define <text>",
      "a definition of the word; repeat the option for several",
      (text, texts: string[] = []) => [...texts, text],
    )
    .option("--glossary <file>", "read the word's definitions from this glossary")
    .option("-k <n>", "the number of words to list", wholeNumber(), 10)
    .option("--json", "print JSON")
    .action(runSimilar);
}
