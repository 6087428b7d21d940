import type { Embedder, EmbedOptions } from "@xinci/embedder";
import { encodingOption, limitOption, warn } from "@xinci/terminal";
import type { GlossaryEntry } from "@xinci/text";
import { Command } from "commander";
import type { GlossaryOptions } from "./glossary-options.ts";
import { readTableIfModel } from "./model-source.ts";
import {
  createByteProgressCallback,
  createProgressCallback,
  createTaskProgressCallback,
} from "./progress.ts";

export interface EmbedderOptions {
  vectors?: string;
  model?: string;
  backbone?: string;
  tableEncoding?: string;
  limit?: number;
}

export const VECTORS_HELP = "a table file, a model directory or a hub id (default: the built-in table)";

/** Creates a command with the options that select a table and a model. */
export function createEmbedderCommand(name: string): Command {
  return new Command(name)
    .option("--vectors <table>", VECTORS_HELP)
    .option("--model <name>", "large, or a directory from xinci-train (default: the built-in weights)")
    .option("--backbone <dir>", "a local copy of the encoder that --model large would download")
    .addOption(encodingOption("the table", "--table-encoding"))
    .addOption(limitOption());
}

export function getReadOptions({ limit, tableEncoding }: EmbedderOptions) {
  return { limit, encoding: tableEncoding, onWarning: warn, onProgress: createByteProgressCallback() };
}

export function getLoadOptions(options: EmbedderOptions & GlossaryOptions) {
  const { vectors, model, backbone, corpus: files, corpusEncoding: encoding } = options;
  const corpus = files && { files, encoding, onProgress: createByteProgressCallback("searching the corpus") };
  return {
    ...getReadOptions(options),
    vectors,
    model,
    backbone,
    onModelProgress: createTaskProgressCallback(),
    corpus,
  };
}

/** The import is deferred so that `--help` and the `vectors` commands do not load the inference code. */
export function importEmbedder(): Promise<typeof import("@xinci/embedder")> {
  return import("@xinci/embedder");
}

/** With `originalRowsOnly`, the rows that `extend` wrote are ignored. */
export async function loadEmbedder(
  glossary: readonly GlossaryEntry[],
  options: EmbedderOptions & GlossaryOptions,
  { allRows = false, originalRowsOnly = false } = {},
): Promise<{ embedder: Embedder; entries: readonly GlossaryEntry[] }> {
  const { loadForGlossary, readOriginalRowFilter } = await importEmbedder();
  const { vectors: path } = options;
  const vectors = (await readTableIfModel(path, options)) ?? path;
  const filterRow =
    originalRowsOnly && typeof vectors === "string"
      ? await readOriginalRowFilter(vectors, { onWarning: warn })
      : undefined;
  return loadForGlossary(glossary, { ...getLoadOptions(options), vectors, filterRow, allRows });
}

export async function getEmbedOptions(glossary: readonly GlossaryEntry[]): Promise<EmbedOptions> {
  const { MAX_VECTORS_IN_MEMORY } = await importEmbedder();
  return { onDisk: glossary.length > MAX_VECTORS_IN_MEMORY, onProgress: createProgressCallback("embedding") };
}

export function warnOfSkippedWords(words: readonly string[]): void {
  for (const word of words)
    warn(`left out ${word}: the table has none of its characters and no word of its definition`);
}
