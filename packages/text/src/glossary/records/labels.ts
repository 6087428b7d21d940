import { quoteText, type XinciError } from "@xinci/io";
import { formatList } from "../../messages.ts";
import { foldScript } from "../../script/fold-script.ts";
import { createGlossaryError, type Location } from "../diagnostics.ts";
import type { ColumnOptions } from "../record.ts";

export type Field = "word" | "definition" | "example" | "alias" | "metadata";

export interface Label {
  field: Field;
  /** The lowest rank present is used: 说明 labels the definition only in a table that has no 释义. */
  rank: number;
  /** True for a name in one language, which is an alias where another column has the word. */
  isName?: boolean;
}

/** The indices of the labels for each field. More than one word column is ambiguous. */
export type Columns = Record<"words" | "definitions" | "examples" | "aliases", number[]>;

const MAX_LABEL_LENGTH = 40;
/** Remarks in brackets, numbering, and punctuation. */
const DECORATION = /\(.*\)|(?<=.)[一二三四五六七八九十]$|[^\p{L}。]/gu;
const ENGLISH = /英[文语]|外文|english|(?<![a-z])(?:en|eng)(?:[-_]?us)?(?![a-z])/g;

const WORD =
  "词|词语|词汇|词条|词目|单词|新词|生词|字词|术语|名词|用语|关键词|条目|概念|word|term|headword|lemma|phrase|keyword|vocabulary|concept";
const DEFINITION = "释义|定义|解释|含义|涵义|词义|意思|意义|义项|释文|解说|口径";
const ENGLISH_DEFINITION = "definition|def|meaning|gloss|sense|explanation";
const CHINESE = "中文|汉语|简体|繁体|chinese|zh|cn|zhcn|zhhans";
const PREFIX = `${CHINESE}|专业|标准|详细|简要|基本|业务|通俗|官方|一句话|简单|具体|short|long|full|${WORD}`;

const LABELS: [RegExp, Label][] = [
  [createPattern(WORD), { field: "word", rank: 0 }],
  [
    createPattern(
      `(?:${ENGLISH_DEFINITION})?(?:${DEFINITION})(?:[与及或和]?(?:说明|内容|描述|解释)|${ENGLISH_DEFINITION})?|${ENGLISH_DEFINITION}`,
    ),
    { field: "definition", rank: 0 },
  ],
  [createPattern("例句|例子|示例|用例|举例|例|example|examplesentence|usage"), { field: "example", rank: 0 }],
  [
    createPattern(
      "别名|别称|又称|又名|也称|亦称|俗称|简称|全称|缩写|缩略语|同义词|曾用名|alias|aliase|aka|synonym|abbr|abbreviation|acronym|fullname",
    ),
    { field: "alias", rank: 0 },
  ],
  [new RegExp(`^(?:${CHINESE})(?:名|名称|译名|翻译|name)$`), { field: "word", rank: 1, isName: true }],
  [createPattern(`名称|name|entry|(?:${WORD})名`), { field: "word", rank: 1 }],
  [new RegExp(`^(?:${CHINESE}|译名|simplified)$`), { field: "word", rank: 2, isName: true }],
  [
    createPattern("说明|描述|简介|介绍|注释|内容|答案|答|背面|description|desc|text|summary|answer|back"),
    { field: "definition", rank: 1 },
  ],
  [
    createPattern(
      "拼音|注音|读音|词性|分类|类别|领域|标签|来源|出处|参见|另见|详见|参考|相关|相关术语|相关词|近义词|反义词|备注|注|注意|提示|作者|日期|更新时间|更新日期|最后更新|版本|序号|编号|频次|pinyin|pos|category|tag|source|see|seealso|related|relatedterm|reference|link|url|note|author|date|updated|version|id|count|meta|metadata|schema|comment|license|language",
    ),
    { field: "metadata", rank: 0 },
  ],
  [
    createPattern(".{1,4}(?:名称|术语|名词)|title|正面|front|问|问题|题目|q|question"),
    { field: "word", rank: 2 },
  ],
];
const ENGLISH_NAME: Label = { field: "word", rank: 3, isName: true };

function createPattern(names: string): RegExp {
  return new RegExp(`^(?:${PREFIX})?(?:${names})s?(?:${CHINESE}|text)?$`);
}

/** Identifies a column label or a key, in either script and any letter case. */
export function classifyLabel(text: string, options: ColumnOptions = {}): Label | undefined {
  if (isSameLabel(text, options.wordColumn)) return { field: "word", rank: -1 };
  if (isSameLabel(text, options.definitionColumn)) return { field: "definition", rank: -1 };
  if (text.length > MAX_LABEL_LENGTH) return undefined;
  const normalized = normalizeLabel(text.replace(/(?<=[a-z])(?=En$)/, " "));
  const withoutLanguage = normalized.replace(ENGLISH, "");
  const key = withoutLanguage.replace(DECORATION, "");
  const label = LABELS.find(([pattern]) => pattern.test(key))?.[1];
  if (withoutLanguage === normalized || /中/.test(normalized)) return label;
  if (label?.field === "definition") return { field: "definition", rank: 2 };
  return label?.field === "word" || /^(?:名|原文|对照|翻译)?$/.test(key) ? ENGLISH_NAME : label;
}

/** A column that `options` names is the only candidate for its field. */
export function findColumns(texts: readonly string[], options: ColumnOptions): Columns {
  const labels = texts.map((text) => (text === "" ? undefined : classifyLabel(text, options)));
  const findIndices = (predicate: (label: Label, index: number) => unknown): number[] =>
    labels.flatMap((label, index) => (label && predicate(label, index) ? [index] : []));
  function selectColumns(field: Field, requested?: string): number[] {
    const candidates = findIndices((label) => label.field === field);
    const bestRank =
      requested === undefined
        ? candidates.reduce((rank, index) => Math.min(rank, labels[index]!.rank), Infinity)
        : -1;
    return candidates.filter((index) => labels[index]!.rank === bestRank);
  }
  const words = selectColumns("word", options.wordColumn);
  return {
    words,
    definitions: selectColumns("definition", options.definitionColumn),
    examples: selectColumns("example"),
    aliases: findIndices(
      ({ field, isName }, index) => field === "alias" || (isName && !words.includes(index)),
    ),
  };
}

export function createColumnsError(
  location: Location,
  texts: readonly string[],
  problem: string,
): XinciError {
  const labels = texts
    .map((text) => text.replaceAll("**", "").trim().slice(0, MAX_LABEL_LENGTH))
    .filter(Boolean);
  return createGlossaryError(
    "GLOSSARY_COLUMNS",
    location,
    `${problem}. Found ${formatList(labels.map(quoteText))}. Label the word "词语" or "word" and its definition "释义" or "definition".`,
    { labels },
  );
}

/** Describes why `columns` do not identify one word column and a definition column. */
export function describeColumnProblem(
  { words }: Columns,
  { wordColumn, definitionColumn }: ColumnOptions,
): string {
  if (words.length > 1) return "more than one label could be the word";
  const [field, requested] = words.length === 0 ? ["word", wordColumn] : ["definition", definitionColumn];
  return requested === undefined
    ? `no label identifies the ${field}`
    : `the ${field} column ${quoteText(requested)} does not exist`;
}

function isSameLabel(text: string, requested?: string): boolean {
  return requested !== undefined && normalizeLabel(text) === normalizeLabel(requested);
}

function normalizeLabel(text: string): string {
  return foldScript(text).replaceAll("**", "").trim().toLowerCase();
}
