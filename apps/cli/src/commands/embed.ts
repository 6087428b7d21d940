import type { Attribution, Embedder, Neighbour, WordVector } from "@xinci/embedder";
import { writeFilesAtomically } from "@xinci/io";
import { report, wholeNumber } from "@xinci/terminal";
import type { Command } from "commander";
import {
  createReportOption,
  DEFAULT_NEIGHBOUR_COUNT,
  formatNeighbours,
  formatReport,
} from "../confidence-report.ts";
import {
  createEmbedderCommand,
  getEmbedOptions,
  importEmbedder,
  loadEmbedder,
  warnOfSkippedWords,
  type EmbedderOptions,
} from "../embedder-options.ts";
import {
  addGlossaryOptions,
  GLOSSARY_HELP,
  loadGlossary,
  type GlossaryOptions,
} from "../glossary-options.ts";
import {
  checkCommandFiles,
  createForceOption,
  openTableOutput,
  TABLE_FORMATS_HELP,
  writeTableOutput,
} from "../output-files.ts";
import { writeStdout } from "../stdout.ts";

interface EmbedOptions extends EmbedderOptions, GlossaryOptions {
  output?: string;
  report?: string;
  force?: boolean;
  k: number;
  json?: boolean;
  explain?: boolean;
}

async function runEmbed(glossaryPath: string, options: EmbedOptions): Promise<void> {
  const { output: outputPath, report: reportPath, k, json, explain } = options;
  await checkCommandFiles(glossaryPath, options);
  using output = outputPath === undefined ? undefined : await openTableOutput(outputPath, options.force);
  const [glossary, { listGlossaryWords, recordEmbedding }] = await Promise.all([
    loadGlossary(glossaryPath, options),
    importEmbedder(),
  ]);
  await output?.checkReplaceable(listGlossaryWords(glossary));
  const { embedder, entries } = await loadEmbedder(glossary, options, { originalRowsOnly: true });
  const embedding = await embedder.embed(entries, { ...(await getEmbedOptions(glossary)), explain });
  warnOfSkippedWords(embedding.skipped);

  const reportFiles =
    reportPath === undefined
      ? []
      : [{ path: reportPath, content: await formatReport(reportPath, embedder, embedding, k) }];
  await (output
    ? writeTableOutput(output, recordEmbedding(embedding), reportFiles)
    : writeFilesAtomically(reportFiles));
  const { size } = embedding.table;
  if (output) report(`Wrote ${size} ${size === 1 ? "vector" : "vectors"} to ${output.path}`);
  if (reportPath !== undefined) report(`Wrote the report to ${reportPath}`);
  if (json) await printJson(embedder, embedding.vectors, k);
  else if (explain || (!output && reportPath === undefined)) await printText(embedder, embedding.vectors, k);
}

async function printText(embedder: Embedder, vectors: WordVector[], k: number): Promise<void> {
  for await (const [{ word, confidence, evidence = [] }, neighbours] of embedder.nearest(vectors, { k })) {
    const confidenceColumn = confidence === undefined ? "" : `\tconfidence ${confidence.toFixed(2)}`;
    await writeStdout(
      `${word}\t${formatNeighbours(neighbours)}${confidenceColumn}\n${evidence.map(formatAttribution).join("")}`,
    );
  }
}

function formatAttribution({ kind, text, weight }: Attribution): string {
  return `\t${weight.toFixed(2).padStart(5)}\t${kind}\t${text}\n`;
}

/** Prints an array with one element on each line, so that the result is never held in memory. */
async function printJson(embedder: Embedder, vectors: WordVector[], k: number): Promise<void> {
  let separator = "";
  await writeStdout("[");
  for await (const [row, neighbours] of embedder.nearest(vectors, { k })) {
    await writeStdout(`${separator}\n${formatJsonElement(row, neighbours)}`);
    separator = ",";
  }
  await writeStdout("\n]\n");
}

function formatJsonElement(
  { word, aliases, confidence, evidence, vector }: WordVector,
  neighbours: Neighbour[],
): string {
  return JSON.stringify({
    word,
    aliases,
    confidence,
    neighbours: neighbours.map((neighbour) => ({ word: neighbour.word, similarity: neighbour.similarity })),
    evidence,
    // Nine significant digits identify a float32.
    vector: Array.from(vector, (value) => Number(value.toPrecision(9))),
  });
}

export function createEmbedCommand(): Command {
  return addGlossaryOptions(createEmbedderCommand("embed"))
    .description("infer vectors for a glossary's words, and print their nearest words or write them")
    .argument("<glossary>", GLOSSARY_HELP)
    .option("-o, --output <file>", `write the vectors: ${TABLE_FORMATS_HELP}`)
    .addOption(createReportOption())
    .option("-k <n>", "the number of nearest words to list", wholeNumber(), DEFAULT_NEIGHBOUR_COUNT)
    .option("--json", "print JSON, including the vectors")
    .option("--explain", "print the evidence with the largest weights")
    .addOption(createForceOption())
    .action(runEmbed);
}
