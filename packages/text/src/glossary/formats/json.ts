import { createSyntaxError, type Location } from "../diagnostics.ts";
import type { GlossaryRecord, ParseContext } from "../record.ts";
import { DataRecordReader } from "../records/data-records.ts";

/** A first line that ends an object, followed by a line that starts another. */
const JSON_LINES_START = /^\s*\{[^\n]*\}[^\S\n]*\n\s*\{/;

/** Reads one JSON document, or JSON Lines. */
export function* readJsonRecords(text: string, context: ParseContext): Generator<GlossaryRecord> {
  const { file } = context;
  const reader = new DataRecordReader(context);

  if (!JSON_LINES_START.test(text)) return yield* reader.readDocument(parseJson(text.trim(), { file }));
  for (const [index, line] of text.split("\n").entries()) {
    const json = line.trim();
    if (json !== "") yield* reader.readDocument(parseJson(json, { file, line: index + 1 }), index + 1);
  }
}

function parseJson(json: string, location: Location): unknown {
  try {
    return JSON.parse(json);
  } catch (cause) {
    throw createSyntaxError("JSON", location, cause);
  }
}
