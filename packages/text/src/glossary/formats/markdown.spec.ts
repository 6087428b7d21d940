import * as fc from "fast-check";
import { expect, it } from "vitest";
import { parseGlossary } from "../parse-glossary.ts";
import { A, B, EXPECTED_WORDS, parseWords } from "../../../test/parse-words.ts";

it.each([
  `---\ntitle: 术语表\n---\n\n[TOC]\n\n# 术语表\n\n本页收录常用术语。\n\n- **谷充**：${A}\n- **阳台农场：**${B}\n\n欢迎补充。`,
  `# 新词\n\n我们整理了一些词，列在下面：\n\n1. [谷充](https://example.org/a)：${A}\n2. [[阳台农场]]：${B}\n\n更新日期：2026年1月`,
  `- [ ] **谷充** (Valley charging) ${A}\n- [x] **阳台农场** *Balcony farm*：${B}`,
  `##📌 谷充\n${A}\n##🌱 阳台农场：${B}`,
  `*[谷充]: ${A}\n[阳台农场]: ${B}`,
  `* **谷充** — ${A}\n* **阳台农场** ${B}`,
  `- 能源\n  - 谷充：${A}\n- 家居：\n  - 阳台农场：${B}`,
  `- **谷充**\n  - ${A}\n- 阳台农场\n\n  ${B}`,
  `- 谷充\n  - 定义：${A}\n  - 来源：报纸\n- 阳台农场\n  - 定义：${B}`,
  `**谷充**\n${A}\n\n**阳台农场**\n\n${B}`,
  `谷充：${A}\n---\n阳台农场：${B}`,
  `> **谷充**：${A}\n\n> **阳台农场**：${B}`,
  `谷充\n: ${A}\n\n阳台农场\n\n:   ${B}`,
  `谷充\n---\n${A}\n\n阳台农场\n---\n${B}`,
  `# 术语表\n\n- [谷充](#a)\n- [阳台农场](#b)\n\n## 谷充 {#a}\n\n${A}\n\n参见：峰充\n\n## <a id="b"></a>阳台农场\n\n*Balcony farm*\n\n${B}\n\n## 参考资料\n\n- [某书](a.md)：一本书。`,
  `## G\n\n### 1. 谷充\n\n> ${A}\n\n## Y\n\n### 2. 阳台农场\n\n${B}\n\n\`\`\`\nkey: 值\n\`\`\``,
  `## 什么是谷充？\n\n${A}\n\n## 阳台农场是什么\n\n${B}`,
  `### 谷充\n\n**定义**：${A}\n\n**来源**：报纸\n\n### 阳台农场\n\n**定义：**\n\n${B}`,
  `## 谷充\n\n### 定义\n\n${A}\n\n## 阳台农场\n\n### 定义\n\n${B}`,
  `## 谷充\n\n${A}\n\n- 优点：省钱。\n- 缺点：慢。\n\n## 阳台农场\n\n${B}\n\n- 优点：新鲜。\n- 缺点：小。`,
  `## 能源\n\n与能源相关的术语。\n\n- 谷充：${A}\n\n## 家居\n\n本节介绍家居。\n\n- 阳台农场：${B}`,
  `## 甲\n\n| 术语 | 解释 |\n|---|---|\n| [谷充](./a.md) | ${A} |\n\n注：每周更新。\n\n## 乙\n\n解释 | 详见 | 术语\n---|---|---\n${B} | 第1章 | **阳台农场**`,
  `| | |\n|-|-|\n| 谷充 | ${A} |\n| 阳台农场 | ${B} |`,
  `## 甲\n\n| 术语 | 解释 |\n|-|-|\n| 谷充 | ${A} |\n\n## 乙\n\n- 阳台农场：${B}`,
  `# 术语表\n\n<table><tr><th>术语<th>定义<tr><td>谷充<td>${A}</table>\n\n<details><summary>阳台农场</summary>\n\n${B}\n\n</details>`,
])("reads %j", (text) => {
  expect(parseWords("a.md", text)).toEqual({ words: EXPECTED_WORDS, warnings: [] });
});

it.each([
  [`# 小词典\n\n这里收了两个词。\n\n## 谷充\n\n${A}\n\n## 阳台农场\n\n${B}`, "line 1"],
  [`## 谷充\n\n${A}\n\n### 历史\n\n很久了。\n\n## 阳台农场\n\n${B}`, "line 5"],
  [`|术语|定义|\n|-|-|\n|谷充|${A}|\n|阳台农场|${B}|\n\n|日期|修改人|\n|-|-|\n|一月|小王|`, "line 6"],
  [`- 谷充：${A}\n- 阳台农场：${B}\n\n维护：每周一次`, "line 4"],
])("warns about the part of %j that is not an entry", (text, position) => {
  expect(parseWords("a.md", text)).toEqual({
    words: EXPECTED_WORDS,
    warnings: [`a.md: found no entry in ${position}.`],
  });
});

it("recognises Markdown without an extension", () => {
  expect(parseWords("stdin", `## 谷充\n${A}\n## 阳台农场\n${B}`).words).toEqual(EXPECTED_WORDS);
  expect(parseWords("a.txt", `|词|释义|\n|-|-|\n|谷充|${A}|\n|阳台农场|${B}|`).words).toEqual(EXPECTED_WORDS);
});

it("preserves code, escaped bars and words in angle brackets", () => {
  const text =
    "|术语|定义|\n|-|-|\n|`<div>`|以 `</div>` 结束。|\n|`**kwargs`|甲\\|乙<br>丙|\n|List<T>|列表 &amp; 泛型|";
  expect(parseWords("a.md", text).words).toEqual({
    "<div>": ["以 </div> 结束。"],
    "**kwargs": ["甲|乙\n丙"],
    "List<T>": ["列表 & 泛型"],
  });
});

it("reads the items of a list under a heading as senses", () => {
  expect(parseWords("a.md", `## 谷充\n\n1. ${A}\n2. ${B}`).words).toEqual({ 谷充: [A, B] });
});

it.each([
  "# 项目\n\n## 安装\n\n运行下面的命令。\n\n## 使用\n\n点击按钮。",
  "# 404 Not Found\n\nThe page was not found here.",
])("rejects the page %j, which is not a glossary", (text) => {
  expect(() => parseWords("a.md", text)).toThrow(expect.objectContaining({ code: "GLOSSARY_LAYOUT" }));
});

it("lists the labels of a table whose header is unknown", () => {
  expect(() => parseWords("a.md", `# 新词\n\n|黑话|人话|\n|-|-|\n|谷充|${A}|`)).toThrow(
    expect.objectContaining({
      code: "GLOSSARY_COLUMNS",
      details: { file: "a.md", line: 3, labels: ["黑话", "人话"] },
    }),
  );
});

it.each([
  ["a.md", "", (word, text) => `- **${word}**：${text}\n`],
  ["a.md", "# 术语表\n", (word, text) => `## ${word}\n\n${text}\n\n`],
  ["a.md", "|词|释义|\n|-|-|\n", (word, text) => `|${word}|${text}|\n`],
  ["a.html", "<dl>", (word, text) => `<dt>${word}<dd>${text}`],
  ["a.html", "<table><tr><th>词<th>释义", (word, text) => `<tr><td>${word}<td>${text}`],
  ["a.yaml", "", (word, text) => `- term: "${word}"\n  definition: "${text}"\n`],
])("reads back generated entries from %s, form %#", (name, header, formatEntry) => {
  const createText = (characters: string) =>
    fc.string({ unit: fc.constantFrom(...`云猫a5𩽾${characters}`), maxLength: 8 });
  const entry = fc.record({
    word: createText("-.").map((text) => `甲${text}乙`),
    definitions: createText("，。：,;（）").map((text) => [`丙，${text}丁。`]),
  });
  fc.assert(
    fc.property(fc.uniqueArray(entry, { minLength: 1, selector: ({ word }) => word }), (entries) => {
      const text =
        header + entries.map(({ word, definitions }) => formatEntry(word, definitions[0])).join("");
      expect(parseGlossary(text, { name })).toEqual(entries);
    }),
    { seed: 1, numRuns: 100 },
  );
});
