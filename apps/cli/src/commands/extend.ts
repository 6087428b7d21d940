import { existsSync } from "node:fs";
import type { OutputFile } from "@xinci/embedder";
import { lockFile, readFileBytes } from "@xinci/io";
import { warn, wholeNumber } from "@xinci/terminal";
import type { Command } from "commander";
import { createReportOption, formatReport } from "../confidence-report.ts";
import {
  createEmbedderCommand,
  getEmbedOptions,
  getLoadOptions,
  importEmbedder,
  warnOfSkippedWords,
  type EmbedderOptions,
} from "../embedder-options.ts";
import {
  addGlossaryOptions,
  GLOSSARY_HELP,
  loadGlossary,
  type GlossaryOptions,
} from "../glossary-options.ts";
import { isModel } from "../model-source.ts";
import {
  checkCommandFiles,
  createForceOption,
  getLockOptions,
  openTableOutput,
  TABLE_FORMATS_HELP,
  writeTableOutput,
} from "../output-files.ts";
import { printUpdateSummary } from "../update-summary.ts";
import { runExtendModel } from "./extend-model.ts";

interface ExtendOptions extends EmbedderOptions, GlossaryOptions {
  output: string;
  userDict?: string;
  report?: string;
  replaceBeyond?: number;
  prune?: boolean;
  force?: boolean;
  json?: boolean;
}

async function runExtend(glossaryPath: string, options: ExtendOptions): Promise<void> {
  await ((await isModel(options.vectors)) ? runExtendModel : runExtendTable)(glossaryPath, options);
}

async function runExtendTable(glossaryPath: string, options: ExtendOptions): Promise<void> {
  const { userDict, report: reportPath, replaceBeyond, prune } = options;
  await checkCommandFiles(glossaryPath, options, { allowInPlace: true });
  using output = await openTableOutput(options.output, options.force);
  const [glossary, { prepareUpdate }] = await Promise.all([
    loadGlossary(glossaryPath, options),
    importEmbedder(),
  ]);
  const update = await prepareUpdate(output, glossary, {
    load: getLoadOptions(options),
    extend: { ...(await getEmbedOptions(glossary)), replaceBeyond },
    prune,
  });
  const { embedder, extension } = update;
  warnOfSkippedWords(extension.skipped);
  const crowding = await embedder.estimateCrowding(extension.vectors);

  const companionFiles: OutputFile[] = [];
  if (reportPath !== undefined)
    companionFiles.push({ path: reportPath, content: await formatReport(reportPath, embedder, extension) });
  using _dictionaryLock =
    userDict === undefined ? undefined : await lockFile(userDict, getLockOptions(userDict));
  if (userDict !== undefined) {
    const { added, replaced, kept } = extension;
    companionFiles.push(await mergeUserDictionary(userDict, [...added, ...replaced, ...kept]));
  }
  await writeTableOutput(output, update, companionFiles);
  printUpdateSummary(update, { path: output.path, crowding, json: options.json });
}

async function mergeUserDictionary(path: string, words: string[]): Promise<OutputFile> {
  const { formatUserDictionary } = await import("@xinci/text");
  const existing = existsSync(path) ? await readFileBytes(path) : undefined;
  return { path, content: formatUserDictionary(words, { existing, name: path, onWarning: warn }) };
}

export function createExtendCommand(): Command {
  return addGlossaryOptions(createEmbedderCommand("extend"))
    .description("write a table with a glossary's words added, or update them in a table that has them")
    .argument("<glossary>", GLOSSARY_HELP)
    .requiredOption(
      "-o, --output <file>",
      `the new table: ${TABLE_FORMATS_HELP}; or the new model's directory`,
    )
    .option("--prune", "remove the words that xinci added earlier and that the glossary no longer has")
    .option("--user-dict <file>", "add the glossary's words to this jieba user dictionary")
    .option(
      "--replace-beyond <rank>",
      "replace the vectors of known words that are rarer than this rank",
      wholeNumber(0),
    )
    .addOption(createReportOption())
    .option("--json", "print the complete lists of added, changed and removed words as JSON")
    .addOption(createForceOption())
    .action(runExtend);
}
