import { parse } from "node:path";
import type { GlossaryRecord, ParseContext } from "../record.ts";
import { readDocumentRecords } from "./document-records.ts";
import type { MarkupDocument } from "./document.ts";
import { findColumns } from "./labels.ts";
import { isTermRecord, readSectionRecord, splitSections } from "./sections.ts";

/**
 * Reads a page that defines one term, which its front matter, its first heading or its file name gives.
 * A page that opens with no definition is read as a glossary of its own.
 */
export function readPageRecords(
  { blocks, frontMatter = {} }: MarkupDocument,
  context: ParseContext,
): GlossaryRecord[] {
  const columns = findColumns(Object.keys(frontMatter), context);
  const getTexts = (indices: number[]): string[] =>
    indices
      .flatMap((index) => Object.values(frontMatter)[index])
      .filter((value) => typeof value === "string")
      .filter(Boolean);

  const [preamble, firstSection] = splitSections(blocks);
  const hasTitleHeading =
    firstSection !== undefined && (firstSection.level === 1 || preamble.blocks.length === 0);
  const section = hasTitleHeading ? firstSection : preamble;
  const path = parse(context.file);
  const fileTitle = /^_?index$/i.test(path.name) ? parse(path.dir).name : path.name;
  const title = getTexts(columns.words)[0] ?? (section.title || fileTitle);
  const record = readSectionRecord({ ...section, title }, context);
  if (
    record.definitions.length === 0 ||
    Object.hasOwn(frontMatter, context.definitionColumn ?? "definition")
  ) {
    record.definitions = getTexts(columns.definitions);
  }
  // Hugo's `aliases` are URL paths.
  record.aliases.push(...getTexts(columns.aliases).filter((alias) => !/^[./]|\/$|\.html$/.test(alias)));
  return isTermRecord(record) ? [record] : readDocumentRecords(blocks, context);
}
