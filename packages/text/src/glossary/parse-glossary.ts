import type { OnWarning } from "../messages.ts";
import { detectTextFormat, getFormatExtension } from "./detect-format.ts";
import { WarningCollector } from "./diagnostics.ts";
import { buildEntries } from "./entries/build-entries.ts";
import type { GlossaryEntry } from "./entry.ts";
import { parseAnki } from "./formats/anki.ts";
import { chooseDelimiter } from "./formats/choose-delimiter.ts";
import { parseDelimited } from "./formats/delimited.ts";
import { parseHtmlBlocks } from "./formats/html.ts";
import { readJsonRecords } from "./formats/json.ts";
import { parseMarkdown } from "./formats/markdown.ts";
import { parseYaml } from "./formats/yaml.ts";
import {
  createLimitError,
  exceedsMatchCount,
  MAX_GLOSSARY_BYTES,
  MAX_GLOSSARY_LINES,
  MAX_MARKUP_BYTES,
} from "./limits.ts";
import type { ColumnOptions, GlossaryRecord, ParseContext } from "./record.ts";
import { DataRecordReader } from "./records/data-records.ts";
import { readDocumentRecords } from "./records/document-records.ts";
import { readPageRecords } from "./records/page-records.ts";
import { readTableRecords } from "./records/table-records.ts";
import { readTextRecords } from "./records/text-records.ts";

export interface ParseGlossaryOptions extends ColumnOptions {
  /** The file name in messages. Its extension selects the format; otherwise the content does. */
  name?: string;
  onWarning?: OnWarning;
}

/** Parses a glossary in any of the text formats. */
export function parseGlossary(
  text: string,
  { name = "glossary", onWarning, ...options }: ParseGlossaryOptions = {},
): GlossaryEntry[] {
  const context = { ...options, file: name, warnings: new WarningCollector() };
  const entries = buildEntries(parseRecords(text, context), context);
  context.warnings.report(onWarning);
  return entries;
}

/** `isPage` is true for a file of a directory, which may define the one term that is its title. */
export function parseRecords(
  rawText: string,
  context: ParseContext,
  isPage = false,
): Iterable<GlossaryRecord> {
  const { file } = context;
  if (rawText.length > MAX_GLOSSARY_BYTES) throw createLimitError(file, MAX_GLOSSARY_BYTES, "bytes");
  if (exceedsMatchCount(rawText, /\r\n?|\n/g, MAX_GLOSSARY_LINES))
    throw createLimitError(file, MAX_GLOSSARY_LINES, "lines");
  const text = rawText.replace(/^\ufeff+/, "").replace(/\r\n?/g, "\n");
  if (text.trim() === "") return [];

  const format = detectTextFormat(text, file);
  if (format === "json") return readJsonRecords(text, context);
  if (format === "anki") return readTableRecords(parseAnki(text, context), context);
  if (format === "plain") {
    const delimiter = chooseDelimiter(text, getFormatExtension(file), context);
    if (delimiter) return readTableRecords(parseDelimited(text, delimiter, context), context);
    return readTextRecords(
      text.split("\n").map((line, index) => ({ number: index + 1, text: line })),
      context,
    );
  }

  if (Buffer.byteLength(text) > MAX_MARKUP_BYTES) throw createLimitError(file, MAX_MARKUP_BYTES, "bytes");
  if (format === "yaml") {
    const reader = new DataRecordReader(context);
    return parseYaml(text, file)
      .values()
      .flatMap((value) => reader.readDocument(value));
  }
  const document = format === "html" ? { blocks: parseHtmlBlocks(text) } : parseMarkdown(text, file);
  return isPage ? readPageRecords(document, context) : readDocumentRecords(document.blocks, context);
}
