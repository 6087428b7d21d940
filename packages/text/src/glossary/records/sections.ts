import { parseHeadword } from "../entries/parse-headword.ts";
import { stripMarkup } from "../entries/strip-markup.ts";
import { createRecord, getLocation, type GlossaryRecord, type ParseContext } from "../record.ts";
import { HAN, hasText, isProse, isSectionTitle, removeQuestion } from "../text-patterns.ts";
import type { Block } from "./document.ts";
import { classifyLabel, type Field } from "./labels.ts";
import { addField } from "./line-records.ts";
import { findListMarker, removeListMarker } from "./list-markers.ts";
import { COLON, isPlausibleKey, splitLine } from "./split-line.ts";

/** A heading and the blocks up to the next one. The blocks before the first heading have level 0 and no title. */
export interface Section {
  title: string;
  level: number;
  line: number;
  blocks: Block[];
}

/** Sections that contain neither a definition nor entries. */
const BOILERPLATE_TITLE =
  /^(?:前言|引言|序言?|致谢|关于.*|参考(?:资料|文献|链接)?|参见|另见|延伸阅读|相关(?:链接|阅读)|外部链接|(?:如何|参与)贡献|贡献指南|(?:更新|修订|变更)(?:日志|记录|历史)|(?:使用|编写|编辑)(?:说明|指南|方法)|版权.*|反馈|references|see also|further reading|external links|contributing|changelog|table of contents|acknowledge?ments)$/i;
const INTRODUCTORY_TITLE =
  /^(?:简介|介绍|概述|说明|背景|安装|使用|用法|快速开始|introduction|overview|installation|usage|license)$/i;
const INTRODUCTION =
  /^(?:本|此|这[份个]|该)(?:页|节|章|文|表|部分|手册|术语表|词汇表|列表)|^(?:以下|下[面列表])|(?:术语|词汇|名词|概念)[^。，]{0,6}(?:如下[：:。]?|[：:])$|(?:相关|有关|常用|常见)的?(?:术语|词汇|名词|概念)。$|^this (?:page|section|glossary|document)\b/i;
const DEFINITION_TITLE = /^(?:它?是什[么麼]|what it is)$/i;

export function splitSections(blocks: Block[]): Section[] {
  const sections: Section[] = [{ title: "", level: 0, line: 1, blocks: [] }];
  const markersByLevel = new Map(
    Map.groupBy(
      blocks.filter(({ kind }) => kind === "heading"),
      ({ depth }) => depth,
    )
      .entries()
      .map(([level, headings]) => [level, findListMarker(headings.map(({ text }) => stripMarkup(text)))]),
  );
  for (const block of blocks) {
    const section = sections.at(-1)!;
    if (block.kind !== "heading") {
      section.blocks.push(block);
      continue;
    }
    const title = removeListMarker(stripMarkup(block.text), markersByLevel.get(block.depth));
    const label = DEFINITION_TITLE.test(title) ? "定义" : title;

    // A subheading such as 定义 or 例句 labels a field of its parent.
    if (block.depth > section.level && !isSectionTitle(section.title) && classifyField(label)) {
      section.blocks.push({ ...block, kind: "paragraph", text: `${label}：`, depth: 0 });
      continue;
    }
    // A heading may hold the definition too.
    const split = isProse(title) ? splitLine(title, COLON) : undefined;
    sections.push({
      title: removeQuestion(split?.key ?? title),
      level: block.depth,
      line: block.line,
      blocks: split ? [{ ...block, kind: "paragraph", text: split.value, depth: 0 }] : [],
    });
  }
  return sections.filter(({ title }) => !BOILERPLATE_TITLE.test(title));
}

/** Reads a section as one entry. Its definitions are its labelled ones, or else its first paragraph or list. */
export function readSectionRecord(
  { title, line, blocks }: Section,
  context: ParseContext,
): GlossaryRecord & { isLabelled: boolean } {
  const record = createRecord(getLocation(context, line), title);
  const unlabelledBlocks: Block[] = [];
  let openField: Field | undefined;
  for (const block of blocks) {
    const unlabelledLines: string[] = [];
    for (const text of block.text.split("\n")) {
      const split = splitLine(text, COLON);
      const field = split && classifyField(split.key, context);
      if (field) addField(record, field, split.value);
      else if (openField) addField(record, openField, text);
      else unlabelledLines.push(text);
      if (field) openField = hasText(split.value) ? undefined : field;
      else if (block.depth === 0) openField = undefined;
    }
    const text = unlabelledLines.join("\n");
    if (hasText(stripMarkup(text))) unlabelledBlocks.push({ ...block, text });
  }
  const isLabelled = record.definitions.length > 0;
  if (!isLabelled) record.definitions = selectDefinitions(unlabelledBlocks);
  return { ...record, isLabelled };
}

/** True if the title can be a term and the first definition is not an introduction to other entries. */
export function isTermRecord({ headword, definitions: [definition] }: GlossaryRecord): boolean {
  if (definition === undefined || headword === "" || !isPlausibleKey(headword)) return false;
  if (!HAN.test(headword + definition)) return false;
  const isTitle = isSectionTitle(headword) || INTRODUCTORY_TITLE.test(headword);
  return !INTRODUCTION.test(definition.trim()) && (!isTitle || isSelfDefining(headword, definition));
}

/** True if the definition opens with its term, as in `污点是…`. */
export function isSelfDefining(headword: string, definition: string): boolean {
  const { word } = parseHeadword(headword);
  const text = stripMarkup(definition);
  return (
    text.startsWith(word) &&
    /^\s*(?:[(（][^()（）]*[)）])?[\s，]*(?:是|指|即|is\b)/.test(text.slice(word.length))
  );
}

/** Selects the first Chinese sentence paragraph, with the list that it introduces, or the items of a leading list. */
function selectDefinitions(blocks: Block[]): string[] {
  const preferences = [
    ({ text }: Block) => HAN.test(text) && (isProse(text) || /[：:]$/.test(text)),
    // Short list items may be words.
    ({ text, depth }: Block) => HAN.test(text) && depth === 0,
    ({ text }: Block) => isProse(text),
  ];
  const start = preferences.map((predicate) => blocks.findIndex(predicate)).find((index) => index >= 0);
  if (start === undefined) return [];
  const end = blocks.findIndex(({ depth }, index) => index > start && depth === 0);
  const texts = blocks.slice(start, end < 0 ? undefined : end).map(({ text }) => text);
  if (blocks[start].depth > 0) return texts.filter(isProse);
  return [/[：:]$/.test(texts[0]) ? texts.join("\n") : texts[0]];
}

/** In a section, the title is the word, so a labelled name is an alias. */
function classifyField(key: string, context?: ParseContext): Field | undefined {
  const label = classifyLabel(key, context);
  if (label?.field !== "word") return label?.field;
  return label.isName ? "alias" : undefined;
}
