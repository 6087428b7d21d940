import { encodingOption, limitOption, report, wholeNumber } from "@xinci/terminal";
import { Command } from "commander";
import { getReadOptions, VECTORS_HELP, type EmbedderOptions } from "../embedder-options.ts";
import { readTableIfModel } from "../model-source.ts";
import { createForceOption } from "../output-files.ts";
import { createByteProgressCallback } from "../progress.ts";
import { writeStdout } from "../stdout.ts";

interface DiscoverOptions extends EmbedderOptions {
  corpus: string[];
  output?: string;
  encoding?: string;
  minCount?: number;
  top?: number;
  force?: boolean;
}

/** Yields the table's words in batches, so that a large table is never held in memory. */
async function* readKnownWords(options: DiscoverOptions): AsyncGenerator<readonly string[]> {
  const { vectors, limit } = options;
  const modelTable = await readTableIfModel(vectors, options);
  if (modelTable) return yield modelTable.words;
  if (vectors === undefined)
    return yield (await (await import("@xinci/model-zh")).readFrequentWords()).slice(0, limit);
  const { readRowBlocks } = await import("@xinci/vectors");
  for await (const { words } of readRowBlocks(vectors, { ...getReadOptions(options), reuse: true }))
    yield words;
}

async function runDiscover(options: DiscoverOptions): Promise<void> {
  const { corpus, vectors, output, encoding, minCount, top, force } = options;
  const { discoverWords, formatDiscoveredWords, getDiscoveryFormat, writeDiscoveredWords } =
    await import("@xinci/corpus");
  const { checkDistinctOutput, checkUndefinedGlossary } = await import("@xinci/embedder/output");
  if (output !== undefined) {
    getDiscoveryFormat(output);
    checkDistinctOutput(output, { "a corpus file": corpus, "the table": vectors });
    if (!force) await checkUndefinedGlossary(output);
  }
  const words = await discoverWords(corpus, {
    knownWords: readKnownWords(options),
    minCount,
    limit: top,
    encoding,
    onProgress: createByteProgressCallback("searching the corpus"),
  });
  if (output === undefined) return writeStdout(formatDiscoveredWords(words, "tsv"));
  await writeDiscoveredWords(output, words);
  report(`Wrote ${words.length} ${words.length === 1 ? "word" : "words"} to ${output}`);
}

export function createDiscoverCommand(): Command {
  return new Command("discover")
    .description("list a corpus's frequent words that the table lacks, as a glossary without definitions")
    .requiredOption("--corpus <file...>", "text or JSON Lines files")
    .option("--vectors <table>", VECTORS_HELP)
    .option("-o, --output <file>", "the glossary: .csv, .tsv or .jsonl (default: TSV on stdout)")
    .option("--min-count <n>", "the minimum number of occurrences (default: 10)", wholeNumber())
    .option("--top <n>", "list at most this many words", wholeNumber())
    .addOption(encodingOption("the corpus"))
    .addOption(encodingOption("the table", "--table-encoding"))
    .addOption(limitOption())
    .addOption(createForceOption())
    .action(runDiscover);
}
