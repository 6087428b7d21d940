import { readFile } from "node:fs/promises";
import { XinciError } from "@xinci/io";
import type { z } from "zod";

/** Reads and validates one of a checkpoint's JSON files. */
export async function readJson<Content>(path: string, schema: z.ZodType<Content>): Promise<Content> {
  // Unlike Buffer.toString, TextDecoder removes a byte-order mark.
  const text = new TextDecoder().decode(await readFile(path));
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw new XinciError(
      "CHECKPOINT_INVALID_JSON",
      `${path} is not valid JSON: ${(cause as Error).message}. Download it again.`,
      { details: { file: path }, cause },
    );
  }
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  const [issue] = error.issues;
  const field = issue.path.join(".");
  throw new XinciError(
    "CHECKPOINT_UNSUPPORTED",
    `${path} has an unsupported value for "${field}": ${issue.message}. Choose another model.`,
    { details: { file: path, field } },
  );
}
