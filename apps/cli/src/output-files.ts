import type { OutputFile, RecordedTable, TableOutput } from "@xinci/embedder/output";
import { report, warn } from "@xinci/terminal";
import { Option } from "commander";
import type { EmbedderOptions } from "./embedder-options.ts";
import { STDIN_PATH, type GlossaryOptions } from "./glossary-options.ts";
import { createProgressCallback } from "./progress.ts";

export const TABLE_FORMATS_HELP =
  ".vec, .txt, .bin, .jsonl or .xv (each also with .gz), .npy or .safetensors";

interface CommandFiles extends Pick<EmbedderOptions, "vectors">, Pick<GlossaryOptions, "corpus"> {
  output?: string;
  report?: string;
  userDict?: string;
  force?: boolean;
}

export function createForceOption(): Option {
  return new Option("--force", "replace an existing file even if data in it would be lost");
}

/** Fails before any work if an output cannot be written, or is also an input or another output. */
export async function checkCommandFiles(
  glossaryPath: string | undefined,
  { vectors, corpus = [], output, report: reportPath, userDict, force }: CommandFiles,
  { allowInPlace = false } = {},
): Promise<void> {
  if ((output ?? reportPath ?? userDict) === undefined) return;
  const { checkDistinctOutput, checkNotTable } = await import("@xinci/embedder/output");
  const { listTablePaths } = await import("@xinci/vectors");
  const tableFiles = output === undefined ? [] : listTablePaths(output);
  const inputs = {
    "the glossary": glossaryPath === STDIN_PATH ? "/dev/stdin" : glossaryPath,
    "a corpus file": corpus,
  };
  const otherFiles = { ...inputs, "the table": vectors, "the output": tableFiles };
  for (const path of tableFiles)
    checkDistinctOutput(path, { ...inputs, "the table": allowInPlace ? undefined : vectors });
  if (userDict !== undefined) checkDistinctOutput(userDict, otherFiles);
  if (reportPath !== undefined)
    checkDistinctOutput(reportPath, { ...otherFiles, "the user dictionary": userDict });
  for (const path of [userDict, reportPath]) if (path !== undefined && !force) await checkNotTable(path);
}

export function getLockOptions(path: string): { onWait(): void } {
  return { onWait: () => report(`Waiting for another xinci process that is writing ${path}`) };
}

export async function openTableOutput(path: string, force: boolean | undefined): Promise<TableOutput> {
  const { TableOutput } = await import("@xinci/embedder/output");
  return TableOutput.open(path, { force, onWarning: warn, ...getLockOptions(path) });
}

export function writeTableOutput(
  output: TableOutput,
  table: RecordedTable,
  companionFiles?: readonly OutputFile[],
): Promise<void> {
  return output.write(table, {
    companionFiles,
    onWarning: warn,
    onProgress: createProgressCallback("writing"),
  });
}
