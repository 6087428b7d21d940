import { extname } from "node:path";
import { createGlossaryError } from "./diagnostics.ts";
import { ANKI_HEADERS } from "./formats/anki.ts";
import { FRONT_MATTER } from "./formats/markdown.ts";
import { isContentLine } from "./records/table.ts";
import { isMajority } from "./text-patterns.ts";

export type TextFormat = "json" | "yaml" | "markdown" | "html" | "anki" | "plain";

const EXTENSIONS = {
  plain: [".tsv", ".csv", ".txt"],
  json: [".json", ".jsonl", ".ndjson"],
  yaml: [".yaml", ".yml"],
  markdown: [".md", ".markdown", ".mdx"],
  html: [".html", ".htm", ".xhtml"],
  workbook: [".xlsx", ".xlsm"],
};

/** The extensions of the supported formats. `.gz` may follow any of them. */
export const GLOSSARY_EXTENSIONS: readonly string[] = Object.values(EXTENSIONS).flat();

/** The name of each unsupported format, its extensions, and the signature of its text. */
const UNSUPPORTED_FORMATS: [name: string, extensions: string[], signature?: RegExp][] = [
  ["TBX", [".tbx"], /^\s*<[^]*?<(?:martif|tbx)\b/],
  ["TMX", [".tmx"], /^\s*<[^]*?<tmx\b/],
  ["MDict", [".mdd"], /^<\/>$|<Dictionary GeneratedByEngineVersion/m],
  ["CC-CEDICT", [".u8"], /^\S+ \S+ \[[^\]\n]+\] \/.*\/$/m],
  ["gettext PO", [".po", ".pot", ".mo"], /^msgid "/m],
  ["XML", [".xml", ".xlf", ".xliff", ".xdxf", ".rdf"], /^\s*<\?xml(?![^]*<html)/],
  ["reStructuredText", [".rst"], /^\.\. glossary::/m],
  ["LaTeX", [".tex", ".bib"], /^\\(?:newglossaryentry|documentclass)/m],
  ["MediaWiki", [".wiki", ".mediawiki"], /^\{\| *class=/m],
  ["AsciiDoc", [".adoc", ".asciidoc"], /^\[glossary\]$/m],
  ["Lingvo DSL", [".dsl"], /^#NAME\s+"/],
  ["StarDict", [".ifo", ".idx", ".dz"]],
  ["TOML", [".toml"], /^\[\[[\w.]+\]\]\n\w+ *=/m],
  ["SQL", [".sql", ".sqlite", ".db"], /^(?:INSERT INTO|CREATE TABLE) /m],
  ["Anki package", [".apkg", ".colpkg"]],
  ["Sogou dictionary", [".scel"]],
  ["Excel 97 or binary workbook", [".xls", ".xlsb"]],
  ["OpenDocument", [".ods", ".odt"]],
  ["WPS", [".et", ".wps"]],
  ["Numbers", [".numbers"]],
  ["Word", [".doc", ".docx"]],
  ["RTF", [".rtf"], /^\{\\rtf/],
  ["PDF", [".pdf"], /^%PDF-/],
  ["archive", [".zip", ".tar", ".tgz", ".7z", ".rar"]],
  ["binary", [], /\0/],
];

const SAMPLE_LENGTH = 10_000;
const JSON_START = /^\s*(?:\[\s*)*(?:\{\s*"|\[\s*")/;
const HTML_START =
  /^\s*(?:<\?xml[^>]*>\s*)?(?:<!doctype html|<!--[^]*?-->\s*<|<(?:html|head|body|meta|table|dl|[uo]l|div|h[1-6]|p)\b[^>]*>(?![\t,：:]))/i;
const YAML_START = /^(?:(?:---|#.*|[\w-]+:.*|)\n)*(?: *- [\w-]+: .*|[^\s：].*:)\n +(?:- )?[\w-]+: /;
const MARKDOWN_TABLE_RULE = /^ *\|? *:?-+:? *\|[-|: ]*$/m;
const MARKDOWN_STRUCTURE = /^(?:#{2,6} \S|# \S.*\n+[^\n：:\t,]+。$|: |[-*] (?:\*\*|\[))/m;

/** Returns the extension that identifies the format, such as `.csv` for `Terms.CSV.gz`. */
export function getFormatExtension(name: string): string {
  return extname(name.toLowerCase().replace(/\.(?:gz|bz2)$/, ""));
}

export function isWorkbook(name: string, bytes: Buffer): boolean {
  const isZip = bytes.toString("latin1", 0, 4) === "PK\x03\x04";
  return (
    EXTENSIONS.workbook.includes(getFormatExtension(name)) || (isZip && bytes.includes("xl/workbook.xml"))
  );
}

/** Throws `GLOSSARY_UNSUPPORTED_FORMAT` if the extension of `file` or the start of its text shows such a format. */
export function rejectUnsupportedFormat(file: string, text = ""): void {
  const extension = getFormatExtension(file);
  const sample = text.slice(0, SAMPLE_LENGTH).replace(/^```[^]*?^```/gm, "");
  const [format] =
    UNSUPPORTED_FORMATS.find(
      ([, extensions, signature]) => extensions.includes(extension) || signature?.test(sample),
    ) ?? [];
  if (format === undefined) return;
  throw createGlossaryError(
    "GLOSSARY_UNSUPPORTED_FORMAT",
    { file },
    `the ${format} format is not supported. Export or convert the glossary to .xlsx, CSV UTF-8, TSV or JSON.`,
    { format },
  );
}

export function detectTextFormat(text: string, file: string): TextFormat {
  rejectUnsupportedFormat(file, text);
  const extension = getFormatExtension(file);
  const sample = text.slice(0, SAMPLE_LENGTH);
  if (EXTENSIONS.json.includes(extension) || JSON_START.test(sample)) return "json";
  if (EXTENSIONS.yaml.includes(extension)) return "yaml";
  if (ANKI_HEADERS.test(sample)) return "anki";
  const hasMarkdownExtension = EXTENSIONS.markdown.includes(extension);
  if (EXTENSIONS.html.includes(extension) || (!hasMarkdownExtension && HTML_START.test(sample)))
    return "html";
  if (MARKDOWN_TABLE_RULE.test(sample) || FRONT_MATTER.test(sample)) return "markdown";
  const lines = sample.split("\n").filter(isContentLine);
  if (
    extension === ".csv" ||
    extension === ".tsv" ||
    isMajority(lines, (line) => /^[^\t]*[^\s.*-]\t|^[^[<：]*\|/.test(line))
  )
    return "plain";
  if (hasMarkdownExtension || MARKDOWN_STRUCTURE.test(sample)) return "markdown";
  return YAML_START.test(sample) ? "yaml" : "plain";
}
