import { createRecord, getLocation, type GlossaryRecord, type ParseContext } from "../record.ts";
import { isProse } from "../text-patterns.ts";
import type { TextLine } from "./classify-lines.ts";
import type { Block } from "./document.ts";
import { classifyLabel } from "./labels.ts";
import { readLineRecords } from "./line-records.ts";
import { isSelfDefining, isTermRecord, readSectionRecord, splitSections, type Section } from "./sections.ts";
import { chooseSeparator, isPlausibleKey, splitLine } from "./split-line.ts";
import { readTableRecords } from "./table-records.ts";
import { findHeaderIndex } from "./table.ts";
import { readTextRecords } from "./text-records.ts";

interface Candidate {
  section: Section;
  record: GlossaryRecord;
  /** The number of entries in the section's tables and lists. */
  nestedCount: number;
  /** `certain` if the definition is labelled or opens with the title; `possible` if the section opens with prose. */
  evidence?: "certain" | "possible";
}

/** A definition may be followed by a short list or table of details, which is weak evidence of nested entries. */
const MAX_DETAIL_COUNT = 4;
const DETAIL_WEIGHT = 1.5;

/** Maps a Markdown or HTML document to records. Its terms are either its headings, or inside its tables and lists. */
export function readDocumentRecords(blocks: Block[], context: ParseContext): GlossaryRecord[] {
  const sections = splitSections(blocks);
  const candidates = assessSections(sections, context);
  const terms = selectTermSections(candidates);
  const nestedScore = candidates.reduce((sum, candidate) => sum + weighNestedEntries(candidate), 0);
  const skipSection = ({ section }: Candidate): void =>
    context.warnings.add("GLOSSARY_SKIPPED", getLocation(context, section.line));

  if (terms.size > nestedScore) {
    const termLevels = new Set(terms.values().map(({ section }) => section.level));
    const isSiblingOfTerms = ({ section }: Candidate): boolean => termLevels.has(section.level);
    candidates
      .filter(
        (candidate) =>
          !terms.has(candidate) &&
          (candidate.evidence || candidate.nestedCount > 0 || isSiblingOfTerms(candidate)),
      )
      .forEach(skipSection);
    return Array.from(terms, ({ record }) => record);
  }
  terms
    .values()
    .filter(({ nestedCount }) => nestedCount === 0)
    .forEach(skipSection);
  return readNestedRecords(sections, context);
}

function assessSections(sections: Section[], context: ParseContext): Candidate[] {
  const separator = chooseSeparator(
    sections.flatMap(({ blocks }) => blocks.flatMap(splitBlockLines)).map(({ text }) => text),
  );
  const getKey = (text: string): string | undefined => {
    const split = splitLine(text, separator);
    return split && isPlausibleKey(split.key) ? split.key.trim() : undefined;
  };
  const keysBySection = sections.map(
    ({ blocks }) => new Set(blocks.flatMap(splitBlockLines).flatMap(({ text }) => getKey(text) ?? [])),
  );
  const sectionCounts = new Map<string, number>();
  for (const keys of keysBySection)
    for (const key of keys) sectionCounts.set(key, (sectionCounts.get(key) ?? 0) + 1);

  return sections.map((section, index) => {
    const { isLabelled, ...record } = readSectionRecord(section, context);
    // A key that occurs in several sections, such as 优点, labels a field.
    const lineCount = keysBySection[index]
      .values()
      .filter((key) => sectionCounts.get(key) === 1 && !classifyLabel(key, context))
      .toArray().length;
    const nestedCount = section.blocks.reduce(
      (sum, { kind, table }) => sum + (table?.rows.length ?? Number(kind === "term")),
      lineCount,
    );
    if (!isTermRecord(record)) return { section, record, nestedCount };
    const hasOneDefinition =
      isLabelled &&
      (record.definitions.length === 1 || nestedCount === 0) &&
      section.blocks[0].kind !== "term";
    if (hasOneDefinition || isSelfDefining(record.headword, record.definitions[0]))
      return { section, record, nestedCount, evidence: "certain" };
    const [{ kind, text }] = section.blocks;
    const opensWithProse =
      nestedCount === 0 || (kind === "paragraph" && isProse(text) && getKey(text) === undefined);
    return { section, record, nestedCount, evidence: opensWithProse ? "possible" : undefined };
  });
}

/** Selects the heading level with the most terms, and the sections of other levels that are clearly terms. */
function selectTermSections(candidates: Candidate[]): Set<Candidate> {
  const titlesByLevel = new Map<number, Set<string>>();
  for (const { section, evidence } of candidates) {
    if (evidence) titlesByLevel.getOrInsertComputed(section.level, () => new Set()).add(section.title);
  }
  const [termLevel] = [...titlesByLevel.keys()].sort(
    (a, b) => titlesByLevel.get(b)!.size - titlesByLevel.get(a)!.size || b - a,
  );
  return new Set(
    candidates.filter(({ section: { level }, record, evidence }, index) => {
      const isLeaf = (candidates[index + 1]?.section.level ?? 0) <= level;
      if (level === termLevel) return evidence || (isLeaf && isTermRecord(record));
      return evidence === "certain" || (evidence && level < termLevel && isLeaf);
    }),
  );
}

function weighNestedEntries({ nestedCount, evidence }: Candidate): number {
  if (nestedCount === 0 || evidence === undefined) return nestedCount;
  return Math.max(
    evidence === "certain" ? 0 : DETAIL_WEIGHT,
    nestedCount - (evidence === "certain" ? 3 : 1) * MAX_DETAIL_COUNT,
  );
}

/** Reads labelled tables and definition lists, and other tables and text where these hold more entries. */
function readNestedRecords(sections: Section[], context: ParseContext): GlossaryRecord[] {
  const blocks = sections.flatMap((section) => section.blocks);
  const tables = blocks.flatMap(({ table }) => table ?? []);
  const { labelled = [], unlabelled = [] } = Object.groupBy(tables, ({ rows }) =>
    findHeaderIndex(rows, context) >= 0 ? "labelled" : "unlabelled",
  );
  const records = [
    ...labelled.flatMap((table) => [...readTableRecords(table, context)]),
    ...readDefinitionLists(blocks, context),
  ];

  const lines = blocks.flatMap(splitBlockLines);
  const entryLines = selectEntryLines(lines, records.length, context);
  const lineRecords = readLineRecords(entryLines, context);

  const unlabelledRowCount = unlabelled.reduce((sum, { rows }) => sum + rows.length, 0);
  if (unlabelledRowCount > records.length + lineRecords.length) {
    return [...records, ...unlabelled.flatMap((table) => [...readTableRecords(table, context)])];
  }
  for (const { rows } of unlabelled)
    context.warnings.add("GLOSSARY_SKIPPED", getLocation(context, rows[0].line));
  if (records.length + lineRecords.length > 0)
    return records.concat(lineRecords).sort((a, b) => a.location.line! - b.location.line!);
  const itemLines = lines.filter(({ depth }) => depth! > 0);
  return [
    ...readTextRecords(
      (itemLines.length > 0 ? itemLines : lines).map(({ number, text }) => ({ number, text })),
      context,
    ),
  ];
}

/** Beside more entries in lists and tables, a paragraph with a separator is a remark, unless its key is in bold type. */
function selectEntryLines(lines: TextLine[], otherEntryCount: number, context: ParseContext): TextLine[] {
  const separator = chooseSeparator(lines.map(({ text }) => text));
  const splits = lines.map(({ text }) => splitLine(text, separator));
  const keyedLines = new Set(
    lines.filter((_, index) => {
      const split = splits[index];
      return split && isPlausibleKey(split.key) && !classifyLabel(split.key, context);
    }),
  );
  const paragraphCount = [...keyedLines].filter(({ depth }) => depth === 0).length;
  const readsParagraphs = paragraphCount >= otherEntryCount + keyedLines.size - paragraphCount;
  return lines.filter((line, index) => {
    const split = splits[index];
    if (line.depth! > 0 || line.continuesBlock || split?.isEnclosed) return true;
    if (readsParagraphs) return !split || isPlausibleKey(split.key);
    if (keyedLines.has(line)) context.warnings.add("GLOSSARY_SKIPPED", getLocation(context, line.number));
    // The definition of a term in bold type may be the next paragraph.
    return splits[index - 1]?.value === "";
  });
}

/** Consecutive terms share the descriptions that follow them. */
function readDefinitionLists(blocks: Block[], context: ParseContext): GlossaryRecord[] {
  const records: GlossaryRecord[] = [];
  let definitions: string[] = [];
  for (const [index, { kind, line, text }] of blocks.entries()) {
    if (kind === "description") definitions.push(text);
    if (kind !== "term") continue;
    if (blocks[index - 1]?.kind !== "term") definitions = [];
    records.push(createRecord(getLocation(context, line), text, definitions));
  }
  return records;
}

function splitBlockLines({ kind, line, text, depth }: Block): TextLine[] {
  if (kind !== "paragraph") return [];
  return text
    .split("\n")
    .map((lineText, index) => ({ number: line + index, text: lineText, depth, continuesBlock: index > 0 }));
}
