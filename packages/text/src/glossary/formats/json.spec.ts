import { expect, it } from "vitest";
import { parseGlossary } from "../parse-glossary.ts";
import { A, B, EXPECTED_WORDS, parseWords } from "../../../test/parse-words.ts";

const ITEMS = [
  { term: "谷充", definition: A },
  { term: "阳台农场", definition: B },
];

it.each([
  [{ 谷充: A, 阳台农场: [B] }],
  [{ $schema: "a.json", version: 2, title: "新词表", 谷充: A, 阳台农场: B }],
  [{ 谷充: { definition: A, tags: ["能源"] }, 阳台农场: { 释义: B } }],
  [{ title: "新词表", description: "内部用语。", 谷充: A, 阳台农场: B }],
  [ITEMS.map((item) => ({ slug: "a", en: { term: "x", def: "y" }, zh: item }))],
  [{ a: ITEMS[0], b: ITEMS[1] }],
  [{ name: "新词表", description: "内部用语。", data: ITEMS }],
  [{ name: "新词表", description: "内部用语。", 新词: ITEMS }],
  [{ code: 0, message: "成功", data: { total: 2, list: ITEMS } }],
  [{ title: "新词表", terms: { 谷充: A, 阳台农场: B } }],
  [{ 能源: [ITEMS[0]], 家居: [ITEMS[1]] }],
  [{ 能源: { 谷充: A }, 家居: { 阳台农场: B } }],
  [{ categories: ITEMS.map((item) => ({ name: "分类", description: "一类词。", children: [item] })) }],
  [ITEMS.map((item) => ({ category: "生活", 新词: [item] }))],
  [
    ITEMS.map(({ term, definition }) => ({
      name: term,
      description: definition,
      links: [{ title: "书", description: "好。" }],
    })),
  ],
  [ITEMS.map(({ term, definition }) => ({ zh: term, definition_zh: definition, definition_en: "Text." }))],
  [
    ITEMS.map(({ term, definition }) => ({
      term: { en: "x", zh: term },
      definition: { en: "y", zh: definition },
    })),
  ],
  [ITEMS.map(({ term, definition }) => ({ word: term, senses: [{ pos: "n", text: definition }] }))],
  [ITEMS.map(({ term, definition }) => ({ [term]: definition }))],
  [ITEMS.map(({ term, definition }) => [term, definition])],
  [ITEMS.map(({ term, definition }) => `${term}：${definition}`)],
])("reads %j as JSON and as YAML", (value) => {
  for (const name of ["a.json", "a.yaml"]) {
    expect(parseWords(name, JSON.stringify(value, null, 1))).toEqual({ words: EXPECTED_WORDS, warnings: [] });
  }
});

it.each([
  ["a.yaml", `# 注释\n- term: 谷充\n  definition: >\n    ${A}\n- term: 阳台农场\n  definition: "${B}"`],
  ["a.yml", `term: 谷充\ndefinition: ${A}\n---\nterm: 阳台农场\ndefinition: ${B}`],
  ["stdin", `谷充:\n  definition: "${A}"\n阳台农场:\n  definition: |\n    ${B}`],
  ["stdin", `terms:\n  - term: 谷充\n    definition: ${A}\n  - term: 阳台农场\n    definition: ${B}`],
])("reads %s %j", (name, text) => {
  expect(parseWords(name, text)).toEqual({ words: EXPECTED_WORDS, warnings: [] });
});

it("preserves YAML words that resemble numbers or Booleans, and words that are also labels", () => {
  expect(parseWords("a.yaml", "- term: 007\n  def: 加班\n- term: NO\n  def: 气体").words).toEqual({
    "007": ["加班"],
    NO: ["气体"],
  });
  expect(parseWords("a.yaml", `术语: ${A}\n定义: ${B}`).words).toEqual({ 术语: [A], 定义: [B] });
});

it("does not interpret the strings of an entry that has the keys word and definitions", () => {
  const entry = { word: "苹果（水果）", definitions: ["**甲**<br>"], aliases: ["a, b"] };
  expect(parseGlossary(JSON.stringify(entry))).toEqual([entry]);
});

it.each([
  ["a.jsonl", `{"word":"甲"}\n{"word":`, "SYNTAX", "a.jsonl, line 2: invalid JSON"],
  ["a.yaml", "甲: 一\n甲: 二", "SYNTAX", "a.yaml, line 2: invalid YAML"],
  ["a.json", `{"网络":["路由器","网关"]}`, "COLUMNS", "lists of words"],
  ["a.jsonl", `{"id":"甲"}`, "COLUMNS", `no label identifies the word. Found "id"`],
  ["a.json", `[{"ci":"甲","yi":"一。"}]`, "COLUMNS", `Found "ci", "yi"`],
  [
    "a.json",
    `[{"word":"甲","yi":"一。"}]`,
    "COLUMNS",
    `no label identifies the definition. Found "word", "yi"`,
  ],
  ["a.json", `{"甲":{"yi":"一。"},"乙":{"yi":"二。"}}`, "COLUMNS", `Found "yi"`],
  [
    "a.json",
    `{"name":"app","main":"a.js","scripts":{"test":"vitest"}}`,
    "COLUMNS",
    `Found "name", "main", "scripts"`,
  ],
  ["a.jsonl", `{"word":["甲","乙"],"def":"一"}`, "INVALID_ENTRY", `"word" is a list of words`],
  ["a.json", `[{"word":"甲"},"乙"]`, "INVALID_ENTRY", "a.json, entry 2: expected an object"],
  ["a.json", `[{"word":"甲","definitions":[true]}]`, "INVALID_ENTRY", `entry 1: "definitions" is not text`],
  ["a.yaml", "data: &a\n  data: *a", "INVALID_ENTRY", "nested too deeply"],
])("rejects %s %j", (name, text, code, message) => {
  expect(() => parseWords(name, text)).toThrow(
    expect.objectContaining({ code: `GLOSSARY_${code}`, message: expect.stringContaining(message) }),
  );
});
