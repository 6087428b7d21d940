import { encodingOption, warn } from "@xinci/terminal";
import type { GlossaryEntry } from "@xinci/text";
import type { Command } from "commander";

export interface GlossaryOptions {
  encoding?: string;
  wordColumn?: string;
  definitionColumn?: string;
  corpus?: string[];
  corpusEncoding?: string;
}

export const STDIN_PATH = "-";
export const GLOSSARY_HELP = "a file or directory of words and their definitions, or - for stdin";

export function addGlossaryOptions(command: Command): Command {
  return command
    .addOption(encodingOption("the glossary"))
    .option("--word-column <name>", "the label or 1-based number of the glossary's word column")
    .option("--definition-column <name>", "the label or 1-based number of the glossary's definition column")
    .option("--corpus <file...>", "text or JSON Lines files in which to find usages of the words")
    .addOption(encodingOption("the corpus", "--corpus-encoding"));
}

export async function loadGlossary(
  path: string,
  { encoding, wordColumn, definitionColumn, corpus }: GlossaryOptions,
): Promise<GlossaryEntry[]> {
  const { MAX_GLOSSARY_BYTES, readGlossary } = await import("@xinci/text");
  const isStdin = path === STDIN_PATH;
  return readGlossary(isStdin ? await readStdin(MAX_GLOSSARY_BYTES) : path, {
    name: isStdin ? "stdin" : undefined,
    encoding,
    wordColumn,
    definitionColumn,
    allowMissingDefinitions: corpus !== undefined,
    onWarning: warn,
  });
}

/** Stops after more than `maxBytes`, which `readGlossary` then rejects. */
async function readStdin(maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let byteCount = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    if ((byteCount += chunk.length) > maxBytes) break;
  }
  return Buffer.concat(chunks);
}
