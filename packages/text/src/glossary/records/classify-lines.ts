import type { ColumnOptions } from "../record.ts";
import { HAN, hasText, isProse } from "../text-patterns.ts";
import { classifyLabel, type Field, type Label } from "./labels.ts";
import { findListMarker, removeListMarker } from "./list-markers.ts";
import { chooseSeparator, COLON, splitLine, type SplitLine } from "./split-line.ts";
import { isHeader } from "./table.ts";

export interface TextLine {
  number: number;
  text: string;
  /** The list nesting level in Markdown or HTML, where 0 is a paragraph. Undefined in plain text. */
  depth?: number;
  /** True for a line of a paragraph or list item other than its first. */
  continuesBlock?: boolean;
}

export interface ClassifiedLine extends TextLine {
  split?: SplitLine;
  /** Set if the key is a label, as in `例句：…`, rather than a word. */
  field?: Field;
  /** True for a label so rare in the file that it may be a word. */
  isRareLabel?: boolean;
}

/** Labels that are not plausible as terms, unlike 标签, 别名 or 定义. */
const UNAMBIGUOUS_LABEL =
  /^(?:例句?|[参參另详詳][见見]|[备備]?[注註]|注意|[又别別][称稱]|英文名?|see also|note)$/i;
const MAX_LABEL_LENGTH = 16;
/** An unknown key is a label if it recurs this often, and on this fraction of the lines. */
const MIN_RECURRENCE_COUNT = 3;
const MIN_RECURRENCE_FRACTION = 0.15;
const MAX_RARE_FRACTION = 0.05;
const MAX_FIELD_COUNT = 6;
const MAX_METADATA_LENGTH = 4;

/** Splits each line into a key and a value, and determines which keys are labels. */
export function classifyLines(textLines: TextLine[], options: ColumnOptions): ClassifiedLine[] {
  const texts = textLines.map(({ text }) => text);
  const separator = chooseSeparator(texts);
  const isCandidate = (text: string): boolean => {
    const split = splitLine(text, separator);
    return split ? !classifyKey(split.key, options) : !isProse(text);
  };
  const marker = findListMarker(texts.values().filter(isCandidate).take(2000).toArray());
  const lines = textLines.map((line): ClassifiedLine => {
    const text = removeListMarker(line.text, marker);
    const split = splitLine(text, separator) ?? splitLabelledLine(text, options);
    return { ...line, text: split || !isProse(text) ? text : line.text, split };
  });
  if (lines[0]?.split && isHeader([lines[0].split.key, lines[0].split.value], options)) lines.shift();

  assignFields(lines, options);
  return lines;
}

/** Sets `field` on the lines whose key is a label. A key such as 标签 or 定义 may also be a term, so the context decides. */
function assignFields(lines: ClassifiedLine[], options: ColumnOptions): void {
  const keys = lines.map(({ split }) => split?.key.trim());
  // Consecutive lines with one key are the senses of a word, so they count once.
  const counts = new Map<string | undefined, number>();
  for (const [index, key] of keys.entries()) {
    if (key !== keys[index - 1]) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const minRecurrenceCount = Math.max(MIN_RECURRENCE_COUNT, MIN_RECURRENCE_FRACTION * lines.length);
  let awaitsDefinition = false;

  function findField({ split, depth = 0 }: ClassifiedLine, index: number): Field | undefined {
    const key = keys[index]!;
    const count = counts.get(key)!;
    const { value } = split!;
    const label = classifyKey(key, options);
    if (label === undefined) {
      if (count < minRecurrenceCount) return undefined;
      if (key === keys[0]) return isProse(value) ? undefined : "word";
      return awaitsDefinition && HAN.test(value) ? "definition" : "metadata";
    }
    if (label.field === "word") {
      if (isProse(value)) return undefined;
      const isDefinedBelow = keys
        .slice(index + 1, index + MAX_FIELD_COUNT)
        .some((next) => next && classifyKey(next, options)?.field === "definition");
      if (!label.isName) return isDefinedBelow || count > 1 ? "word" : undefined;
      if (awaitsDefinition) return "alias";
      if (isDefinedBelow) return "word";
      return count > 1 || UNAMBIGUOUS_LABEL.test(key) ? "alias" : undefined;
    }
    const previous = lines[index - 1];
    const isLabel =
      count > 1 ||
      UNAMBIGUOUS_LABEL.test(key) ||
      (awaitsDefinition && label.field === "definition") ||
      (previous?.field && !previous.isRareLabel) ||
      depth > (previous?.depth ?? Infinity) ||
      (label.field === "metadata" && isMetadataValue(value));
    return isLabel ? label.field : undefined;
  }

  for (const [index, line] of lines.entries()) {
    line.field = line.split && findField(line, index);
    if (line.field === "metadata" || line.field === "example" || line.field === "alias") {
      line.isRareLabel = counts.get(keys[index])! < MAX_RARE_FRACTION * lines.length;
    } else {
      awaitsDefinition =
        line.field === "word" || (line.split ? !hasText(line.split.value) : !isProse(line.text));
    }
  }
}

function classifyKey(key: string, options: ColumnOptions): Label | undefined {
  // A term with a translation, such as 名称（Name）, is not a label.
  return key.length > MAX_LABEL_LENGTH || /[(（]/.test(key) ? undefined : classifyLabel(key, options);
}

/** A label is followed by a colon even where words are followed by another separator. */
function splitLabelledLine(text: string, options: ColumnOptions): SplitLine | undefined {
  const split = splitLine(text, COLON);
  return split && classifyKey(split.key, options) ? split : undefined;
}

/** A name, a date, a version number or a URL. */
function isMetadataValue(value: string): boolean {
  return (
    !isProse(value) && (!HAN.test(value) || /\d{4}/.test(value) || value.trim().length <= MAX_METADATA_LENGTH)
  );
}
