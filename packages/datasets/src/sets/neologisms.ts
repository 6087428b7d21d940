import { z } from "zod";
import { createJsonLinesFormat } from "../files/json-lines.ts";
import type { DataOptions } from "../files/locate.ts";
import { parseLines, readTextFile } from "../files/text-file.ts";

const NEOLOGISM = z.object({
  word: z.string(),
  definitions: z.array(z.string()),
  kind: z.enum(["neologism", "alias"]),
  /** Words that count as correct neighbours. The list is model-labelled and not exhaustive. */
  related: z.array(z.string()),
});

export type Neologism = z.infer<typeof NEOLOGISM>;

/** Recent words and aliases whose meaning does not follow from their characters. */
export async function loadNeologisms(options: DataOptions = {}): Promise<Neologism[]> {
  return parseLines(
    await readTextFile("heldout/neologisms-dev.jsonl", options),
    createJsonLinesFormat(NEOLOGISM),
  );
}
