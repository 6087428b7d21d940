import { createRecord, getLocation, type GlossaryRecord, type ParseContext } from "../record.ts";
import { hasText, isProse, isSectionTitle, removeQuestion } from "../text-patterns.ts";
import { classifyLines, type ClassifiedLine, type TextLine } from "./classify-lines.ts";
import { classifyLabel, type Field } from "./labels.ts";
import { createSeparatorError, validateContinuation } from "./validate-layout.ts";

const UNFINISHED = /[，、（“「]\s*$/;
const FINISHED = /[。！？；…」』”）》.!?;)]\s*$/;
const TWO_SENTENCES = /\p{sc=Han}。\p{sc=Han}/u;
const INTRODUCES_LIST = /(?:^\s*|[，；])(?:例如|比如|包括|分为|又称|也称)\s*$/;
/** Text is not wrapped at fewer characters. */
const MIN_WRAPPED_LENGTH = 20;
/** Text with fewer entries for each line is prose that contains some colons. */
const MIN_ENTRIES_PER_LINE = 0.1;

/** Maps lines such as `词：释义` to records. An entry may continue on labelled lines (`例句：…`) or on wrapped lines. */
export function readLineRecords(textLines: TextLine[], context: ParseContext): GlossaryRecord[] {
  const lines = classifyLines(textLines, context);
  const records: GlossaryRecord[] = [];
  let current: { record: GlossaryRecord; depth: number; field: Field } | undefined;

  for (const [index, line] of lines.entries()) {
    const { text, split, field, depth = 0 } = line;
    const location = getLocation(context, line.number);
    const lacksDefinition = current?.record.definitions.length === 0;
    const startRecord = (headword: string, definition = ""): void => {
      current = {
        record: createRecord(location, headword, hasText(definition) ? [definition] : []),
        depth,
        field: "definition",
      };
      records.push(current.record);
    };

    if (split && field === "word") {
      startRecord(removeQuestion(split.value.trim()));
    } else if (split && field) {
      if (current) addField(current.record, (current.field = field), split.value);
      if (!current || line.isRareLabel) context.warnings.add("GLOSSARY_SKIPPED", location);
    } else if (split) {
      const continuity =
        current && !lacksDefinition ? assessContinuity(line, lines[index - 1], current.depth) : "entry";
      if (continuity === "continuation") {
        appendText(current!.record, current!.field, text);
        context.warnings.add("GLOSSARY_JOINED_LINES", location);
        continue;
      }
      if (continuity === "doubtful") context.warnings.add("GLOSSARY_DOUBTFUL_ENTRIES", location);
      // A line that only groups the nested entries is a category.
      if (lacksDefinition && depth > current!.depth) records.pop();
      startRecord(split.key, split.value);
    } else if (
      current &&
      (lacksDefinition ? isProse(text) || lines[index - 1].split : isInSameBlock(line, current.depth))
    ) {
      appendText(current.record, current.field, text);
    } else if (!isProse(text)) {
      const next = lines[index + 1];
      const isDefinedBelow =
        next &&
        !isSectionTitle(text) &&
        (records.length > 0 || !classifyLabel(text)) &&
        (next.split ? next.field && next.field !== "word" : isProse(next.text));
      const isUndefinedWord = line.depth === undefined && records.length > 0 && /\p{L}/u.test(text);
      current = undefined;
      if (isDefinedBelow || isUndefinedWord) startRecord(text);
      else if (line.depth === undefined) context.warnings.add("GLOSSARY_SKIPPED", location);
    } else if (line.depth === undefined && current) {
      validateContinuation(text, true, location);
      appendText(current.record, current.field, text);
      context.warnings.add("GLOSSARY_JOINED_LINES", location);
    } else if (line.depth !== 0) {
      context.warnings.add("GLOSSARY_SKIPPED", location);
    }
  }

  const proseLine = lines.find(({ split, depth }) => !split && depth === undefined);
  if (proseLine && records.length < MIN_ENTRIES_PER_LINE * lines.length) {
    throw createSeparatorError(proseLine.text, getLocation(context, proseLine.number));
  }
  return records;
}

/** Adds the value of a labelled line to a record. */
export function addField(record: GlossaryRecord, field: Field, value: string): void {
  if (hasText(value)) getFieldValues(record, field).push(value);
}

function appendText(record: GlossaryRecord, field: Field, text: string): void {
  const values = getFieldValues(record, field);
  values.push(values.length > 0 ? `${values.pop()}\n${text}` : text);
}

function getFieldValues({ definitions, examples, aliases }: GlossaryRecord, field: Field): string[] {
  return { definition: definitions, example: examples, alias: aliases, word: [], metadata: [] }[field];
}

function isInSameBlock({ depth, continuesBlock }: TextLine, entryDepth: number): boolean {
  return continuesBlock || (depth ?? 0) > entryDepth;
}

/** Whether a line's separator follows a word, or is punctuation in the definition that the previous line began. */
function assessContinuity(
  line: ClassifiedLine,
  previous: ClassifiedLine,
  entryDepth: number,
): "entry" | "doubtful" | "continuation" {
  const { key, isEnclosed } = line.split!;
  if ((line.depth ?? 0) > entryDepth || TWO_SENTENCES.test(key)) return "continuation";
  const isAdjacent = line.depth === undefined ? previous.number === line.number - 1 : line.continuesBlock;
  if (isEnclosed || !isAdjacent) return "entry";
  if (UNFINISHED.test(previous.text))
    return INTRODUCES_LIST.test(key) || key.includes("，") ? "continuation" : "doubtful";
  if (previous.text.length < MIN_WRAPPED_LENGTH || FINISHED.test(previous.text) || !FINISHED.test(line.text))
    return "entry";
  return INTRODUCES_LIST.test(key) ? "continuation" : "doubtful";
}
