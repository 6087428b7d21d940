import { quoteText } from "@xinci/io";
import { createGlossaryError, type Location } from "../diagnostics.ts";
import { createRecord, type GlossaryRecord, type ParseContext } from "../record.ts";
import { HAN, isMajority, isProse } from "../text-patterns.ts";
import {
  classifyLabel,
  createColumnsError,
  describeColumnProblem,
  findColumns,
  type Columns,
} from "./labels.ts";
import { readTableRecords } from "./table-records.ts";
import { readTextRecords } from "./text-records.ts";

type DataObject = Record<string, unknown>;

const COLLECTION_KEY =
  /^(?:data|terms|entries|items|words|list|records|rows|results?|glossary|dictionary|[术術][语語]表?|[词詞][条條汇彙]表?)$/i;
const MAX_NESTING_DEPTH = 16;

/** Maps parsed JSON or YAML to records: lists of objects, maps keyed by word, and either inside wrappers or categories. */
export class DataRecordReader {
  readonly #context: ParseContext;
  #entryCount = 0;
  #line?: number;
  // Consecutive objects mostly have the same keys, so their columns are cached.
  #keys: string[] = [];
  #columns: Columns;

  constructor(context: ParseContext) {
    this.#context = context;
    this.#columns = findColumns([], context);
  }

  /** Reads one document, or one `line` of a JSON Lines file. */
  readDocument(value: unknown, line?: number): Iterable<GlossaryRecord> {
    this.#line = line;
    return line === undefined ? this.#readValue(value, 0) : this.#readList([value], 0);
  }

  *#readValue(value: unknown, depth: number): Generator<GlossaryRecord> {
    if (depth > MAX_NESTING_DEPTH) throw this.#createTypeError("the data is nested too deeply");
    if (Array.isArray(value)) yield* this.#readList(value, depth + 1);
    else if (isObject(value)) yield* this.#readObject(value, depth + 1, false);
    else if (value !== null && value !== "") throw this.#createTypeError("expected an object or a list");
  }

  *#readList(items: unknown[], depth: number): Generator<GlossaryRecord> {
    if (items.every((item) => typeof item === "string")) {
      yield* readTextRecords(
        items.map((text, index) => ({ number: this.#line ?? index + 1, text })),
        this.#context,
      );
    } else if (items.every((item) => Array.isArray(item) && !item.some(isContainer))) {
      const rows = (items as unknown[][]).map((cells, index) => ({
        line: this.#line ?? index + 1,
        cells: cells.map((cell) => String(cell ?? "")),
      }));
      yield* readTableRecords({ rows: rows.filter(({ cells }) => cells.join("").trim()) }, this.#context);
    } else {
      for (const item of items)
        yield* isObject(item) ? this.#readObject(item, depth, true) : this.#readValue(item, depth);
    }
  }

  /** `mapKey` is the key under which the object is stored. It is the word if the object has none. */
  *#readObject(
    object: DataObject,
    depth: number,
    isListItem: boolean,
    mapKey?: string,
  ): Generator<GlossaryRecord> {
    const keys = Object.keys(object);
    const values = Object.values(object);
    const columns = this.#findColumns(keys);
    const wordKey: string | undefined = keys[columns.words[0]];
    const hasWord = wordKey !== undefined && isWordValue(object[wordKey]);
    const hasDefinition = columns.definitions.length > 0;
    if (
      hasWord &&
      hasDefinition &&
      (wordKey === "word" || classifyLabel(wordKey, this.#context)!.rank <= 0)
    ) {
      return yield this.#createRecord(keys, values, columns);
    }

    const translation =
      columns.words.length === 1 && classifyLabel(wordKey!)?.isName ? object[wordKey!] : undefined;
    if (isObject(translation) && this.#hasEntries(translation, depth)) {
      return yield* this.#readValue(translation, depth);
    }

    // The name and description of an object that contains entries are those of a glossary or a category.
    const collectionKeys = keys.filter((key) =>
      this.#isCollection(key, object[key], hasWord || hasDefinition),
    );
    if (
      collectionKeys.length > 0 &&
      (hasWord || hasDefinition || collectionKeys.some((key) => COLLECTION_KEY.test(key)))
    ) {
      for (const key of collectionKeys) yield* this.#readValue(object[key], depth);
    } else if (mapKey !== undefined && hasDefinition && (!hasWord || classifyLabel(wordKey)?.isName)) {
      const aliases = [...columns.words, ...columns.aliases];
      yield this.#createRecord([...keys, ""], [...values, mapKey], {
        ...columns,
        words: [keys.length],
        aliases,
      });
    } else if (
      hasWord &&
      (isListItem || (hasDefinition && (mapKey !== undefined || countDefinedKeys(object) < 2)))
    ) {
      const isComplete = hasDefinition || this.#acceptsMissingDefinition(keys, values);
      if (!isComplete)
        throw createColumnsError(this.#getLocation(), keys, describeColumnProblem(columns, this.#context));
      yield this.#createRecord(keys, values, columns);
    } else if (isListItem && keys.length > 1 && collectionKeys.length > 0) {
      for (const key of collectionKeys) yield* this.#readValue(object[key], depth);
    } else if (isWordMap(object, isListItem)) {
      yield* this.#readWordMap(object, depth);
    } else {
      throw createColumnsError(this.#getLocation(), keys, describeColumnProblem(columns, this.#context));
    }
  }

  *#readWordMap(object: DataObject, depth: number): Generator<GlossaryRecord> {
    if (depth > MAX_NESTING_DEPTH) throw this.#createTypeError("the data is nested too deeply");
    const children = Object.values(object).filter(isObject);
    const sharedKey =
      children.length > 1
        ? Object.keys(children[0]).find((key) => children.every((child) => key in child))
        : undefined;
    if (sharedKey !== undefined && !children.some((child) => this.#hasEntries(child, depth))) {
      throw createColumnsError(
        this.#getLocation(),
        Object.keys(children[0]),
        "no label identifies the definition",
      );
    }
    if (isMajority(Object.values(object), isWordList)) {
      throw createColumnsError(
        this.#getLocation(),
        Object.keys(object),
        "the values seem to be lists of words, not definitions",
      );
    }
    const hasChineseKeys =
      isMajority(Object.keys(object), (key) => HAN.test(key) || classifyLabel(key)) &&
      HAN.test(Object.keys(object).join());
    for (const [key, value] of Object.entries(object)) {
      if (isMetadata(key, value, hasChineseKeys)) continue;
      if (isObject(value)) yield* this.#readObject(value, depth + 1, false, key);
      else if (Array.isArray(value) && value.some(isObject)) {
        for (const item of value)
          yield* isObject(item) ? this.#readObject(item, depth + 1, true, key) : this.#readValue(item, depth);
      } else
        yield this.#createRecord([key, key], [key, value], {
          words: [0],
          definitions: [1],
          examples: [],
          aliases: [],
        });
    }
  }

  /** True if the value is a collection of entries. In a `labelledParent`, it may also be a field of that object. */
  #isCollection(key: string, value: unknown, labelledParent: boolean): boolean {
    if (!isContainer(value)) return false;
    if (COLLECTION_KEY.test(key))
      return !labelledParent || isObject(value) || (value as unknown[]).some(isContainer);
    const isField = labelledParent && (classifyLabel(key, this.#context)?.field ?? "word") !== "word";
    return !isField && Array.isArray(value) && this.#hasEntries(value, 0);
  }

  /** True if the value, or its first nested value, has a labelled definition or a collection. */
  #hasEntries(value: unknown, depth: number): boolean {
    if (!isContainer(value) || depth > MAX_NESTING_DEPTH) return false;
    if (Array.isArray(value)) return this.#hasEntries(value[0], depth + 1);
    const keys = Object.keys(value);
    return (
      findColumns(keys, this.#context).definitions.length > 0 ||
      keys.some((key) => COLLECTION_KEY.test(key)) ||
      this.#hasEntries(Object.values(value).find(isContainer), depth + 1)
    );
  }

  /** An object without a definition is accepted unless an unknown key may hold it. */
  #acceptsMissingDefinition(keys: string[], values: unknown[]): boolean {
    const mayBeDefinition = (value: unknown, index: number): boolean =>
      (classifyLabel(keys[index], this.#context)?.field ?? "definition") === "definition" &&
      (isContainer(value) || HAN.test(String(value)) || isProse(String(value)));
    return !values.some(mayBeDefinition);
  }

  #findColumns(keys: string[]): Columns {
    if (keys.length !== this.#keys.length || keys.some((key, index) => key !== this.#keys[index])) {
      this.#keys = keys;
      this.#columns = findColumns(keys, this.#context);
    }
    return this.#columns;
  }

  #createRecord(keys: string[], values: unknown[], columns: Columns): GlossaryRecord {
    const location = this.#getLocation();
    if (columns.words.length > 1)
      throw createColumnsError(location, keys, describeColumnProblem(columns, this.#context));
    const getTexts = (indices: number[]): string[] =>
      indices.flatMap((index) => this.#extractTexts(keys[index], values[index], 0));
    const [headword = "", ...otherWords] = getTexts(columns.words);
    if (otherWords.length > 0)
      throw this.#createTypeError(`${quoteText(keys[columns.words[0]])} is a list of words`);
    const record = createRecord(location, headword, getTexts(columns.definitions));
    record.examples = getTexts(columns.examples);
    record.aliases = getTexts(columns.aliases);
    record.isVerbatim = keys[columns.words[0]] === "word" && keys[columns.definitions[0]] === "definitions";
    this.#entryCount++;
    return record;
  }

  /** A field is a scalar, a list, or an object such as `{ text }` or `{ zh, en }`. */
  #extractTexts(key: string, value: unknown, depth: number): string[] {
    if (typeof value === "string" || typeof value === "number") return [String(value)];
    if (value === null) return [];
    if (depth < MAX_NESTING_DEPTH && Array.isArray(value))
      return value.flatMap((item) => this.#extractTexts(key, item, depth + 1));
    if (depth < MAX_NESTING_DEPTH && isObject(value)) {
      const { words, definitions, examples } = findColumns(Object.keys(value), {});
      const index = definitions[0] ?? words[0] ?? examples[0];
      if (index !== undefined) return this.#extractTexts(key, Object.values(value)[index], depth + 1);
    }
    throw this.#createTypeError(`${quoteText(key)} is not text`);
  }

  #getLocation(): Location {
    const { file } = this.#context;
    return this.#line === undefined ? { file, entry: this.#entryCount + 1 } : { file, line: this.#line };
  }

  #createTypeError(problem: string): Error {
    return createGlossaryError(
      "GLOSSARY_INVALID_ENTRY",
      this.#getLocation(),
      `${problem}. Write each entry as {"word": "…", "definitions": ["…"]}.`,
      { field: "definitions", reason: "not-text" },
    );
  }
}

function isContainer(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

export function isObject(value: unknown): value is DataObject {
  return isContainer(value) && !Array.isArray(value);
}

/** False for the definition of a term that is also a label, as in `{"术语": "专门用语。"}`, and for a collection. */
function isWordValue(value: unknown): boolean {
  if (Array.isArray(value)) return !value.some(isContainer);
  if (isObject(value)) return Object.keys(value).every((key) => classifyLabel(key)?.isName);
  return !String(value).endsWith("。");
}

function isWordList(value: unknown): boolean {
  return (
    Array.isArray(value) && value.length > 1 && value.every((item) => /^\p{sc=Han}{1,4}$/u.test(String(item)))
  );
}

/** Counts the keys that are not labels and have a sentence as their value. */
function countDefinedKeys(object: DataObject): number {
  return Object.entries(object).filter(
    ([key, value]) => HAN.test(key) && !classifyLabel(key) && isProse(String(value)),
  ).length;
}

/** A key such as `version` or `title` beside the words of a map. */
function isMetadata(key: string, value: unknown, hasChineseKeys = false): boolean {
  if (HAN.test(key)) return false;
  if (/^[$_]+(?:schema|comment|meta)/.test(key)) return true;
  if (isObject(value)) return /^meta(?:data)?$/.test(key);
  return classifyLabel(key) !== undefined && (hasChineseKeys || !isProse(String(value)));
}

/** True if the keys are words or categories. A list item is a map only if it has one key, as in `- 词: 释义`. */
function isWordMap(object: DataObject, isListItem: boolean): boolean {
  const entries = Object.entries(object).filter(([key, value]) => !isMetadata(key, value));
  if (isListItem && Object.keys(object).length > 1) return false;
  return isMajority(entries, ([key, value]) => {
    const text = JSON.stringify(
      isObject(value)
        ? Object.keys(value)
        : Array.isArray(value)
          ? value.filter((item) => !isContainer(item))
          : value,
    );
    return (
      HAN.test(key + text) ||
      isProse(String(value)) ||
      (isContainer(value) && Object.values(value).some((item) => isContainer(item) || HAN.test(String(item))))
    );
  });
}
