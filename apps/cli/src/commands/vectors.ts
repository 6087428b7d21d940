import { encodingOption, limitOption, report, warn } from "@xinci/terminal";
import { Command } from "commander";
import { isModel, readTableIfModel } from "../model-source.ts";
import { createForceOption, openTableOutput, TABLE_FORMATS_HELP, writeTableOutput } from "../output-files.ts";
import { createByteProgressCallback } from "../progress.ts";

interface TableOptions {
  encoding?: string;
  limit?: number;
}

function getReadOptions({ encoding, limit }: TableOptions) {
  return { encoding, limit, onWarning: warn, onProgress: createByteProgressCallback() };
}

async function runInfo(path: string, options: TableOptions & { json?: boolean }): Promise<void> {
  const description = await describeSource(path, options);
  if (options.json) return console.log(JSON.stringify(description));
  const labelWidth = Math.max(...Object.keys(description).map((key) => key.length)) + 2;
  for (const [key, value] of Object.entries(description)) console.log(key.padEnd(labelWidth) + value);
}

async function describeSource(path: string, options: TableOptions): Promise<object> {
  if (await isModel(path)) {
    const { tokenCount, dimension, ...details } = await (await import("@xinci/hf-model")).describeModel(path);
    return { words: tokenCount, dimension, format: "safetensors", ...details };
  }
  const { describeTable } = await import("@xinci/vectors");
  const { words, dimension, format } = await describeTable(path, getReadOptions(options));
  return { words, dimension, format };
}

async function runConvert(
  path: string,
  outputPath: string,
  options: TableOptions & { force?: boolean },
): Promise<void> {
  const { checkDistinctOutput, prepareConversion } = await import("@xinci/embedder/output");
  if (await isModel(path)) checkDistinctOutput(outputPath, { "the model": path });
  using output = await openTableOutput(outputPath, options.force);
  const conversion = await prepareConversion(
    output,
    (await readTableIfModel(path, options)) ?? path,
    getReadOptions(options),
  );
  await writeTableOutput(output, conversion);
  report(`Wrote ${conversion.table.size} words to ${outputPath}`);
}

export function createVectorsCommand(): Command {
  const command = new Command("vectors").description("inspect and convert tables");
  const addSubcommand = (name: string) =>
    command.command(name).argument("<table>").addOption(encodingOption("the table")).addOption(limitOption());
  addSubcommand("info")
    .description("validate a table, and print its size and format")
    .option("--json", "print JSON")
    .action(runInfo);
  addSubcommand("convert")
    .description("write a table in another format")
    .argument("<file>", TABLE_FORMATS_HELP)
    .addOption(createForceOption())
    .action(runConvert);
  return command;
}
