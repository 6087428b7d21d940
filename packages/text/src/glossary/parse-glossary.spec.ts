import { XinciError } from "@xinci/io";
import * as fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { MAX_GLOSSARY_CELLS, MAX_GLOSSARY_LINES } from "./limits.ts";
import { parseGlossary } from "./parse-glossary.ts";
import { A, B, EXPECTED_WORDS, parseWords } from "../../test/parse-words.ts";

describe("equivalent forms of one glossary", () => {
  it.each([
    ["a.tsv", `谷充\t${A}\n阳台农场\t${B}\n`],
    ["a.tsv", `\ufeff 谷充\u200b \t\t${A}\t\r\n\r\n\t阳台农场\t\u3000${B}`],
    ["a.tsv", `# 备忘\n\`\`\`\n谷充\t${A}\r-----\r阳台农场\t${B}\n\`\`\``],
    ["a.CSV", `谷充\t${A}\n阳台农场\t${B}`],
    ["a.csv", `sep=;\n谷充;${A}\n阳台农场;${B}`],
    ["a.csv", `,谷充,,${A}\n,阳台农场,,${B}`],
    ["a.csv", `"Word", "DEFINITION"\n"谷充", "${A}"\n"阳台农场", "${B}" `],
    ["a.csv", `釋義;拼音;詞語\n${A};gu;谷充\n${B};yang;阳台农场`],
    [
      "a.csv",
      `术语表：新版,,,\n,,,\n序号,术语名称（必填）,定义*,说明\n1,谷充,${A},新\n,,,\n2,阳台农场,${B},`,
    ],
    ["a.csv", `英文名称,产品名称,英文释义,描述\n,谷充,y,${A}\nx,阳台农场,y,${B}`],
    ["a.csv", `词语,释义\n谷充,${A}\n词语,释义\n阳台农场,${B}\n谷充,${A}`],
    ["a.csv", `术语 Term,定义 Definition\n谷充,${A}\n阳台农场,${B}`],
    ["a.csv", `Meaning/释义,Word/词语\n${A},谷充\n${B},阳台农场`],
    ["a.txt", `谷充,${A}\n阳台农场,${B}`],
    ["a.txt", `谷充：${A}\n\n阳台农场: ${B}`],
    ["a.txt", `词语：释义\n谷充：\t${A}\n阳台农场 ：\t${B}`],
    ["a.txt", `1. 谷充：${A}\n2、阳台农场：${B}`],
    ["a.md", `- **谷充**：${A}\n- **阳台农场：** ${B}`],
    ["a.md", `| # | 词语 | 释义 |\n|--:|:---|:-:|\n| 1 | **谷充** | ${A} |\n| 2 | \`阳台农场\` | ${B} |`],
    ["a.txt", `谷充：\n${A}\n阳台农场：${B}`],
    ["a.txt", `谷充\n${A}\n\n阳台农场\n${B}`],
    ["a.txt", `1. 谷充\n${A}\n2. 阳台农场\n${B}`],
    ["a.txt", `1、谷充：\n答案：${A}\n2、阳台农场：\n答案：${B}`],
    ["a.txt", `术语：谷充\n拼音：gu\n定义：${A}\n\n术语：阳台农场\n拼音：yang\n定义：${B}`],
    ["a.txt", `【词条】谷充\n【释义】${A}\n【词条】阳台农场\n【释义】${B}`],
    ["a.txt", `【谷充】${A}\n【阳台农场】 ${B}`],
    ["a.txt", `【谷充】\n${A}\n【阳台农场】\n${B}`],
    ["a.txt", `谷充——${A}\n阳台农场——${B}`],
    ["a.txt", `谷充 - ${A}\n阳台农场 – ${B}`],
    ["a.txt", `谷充 ${A}\n阳台农场 ${B}`],
    ["a.txt", `[谷充] ${A}\n[阳台农场] ${B}`],
    ["a.txt", `〖谷充〗${A}\n〖阳台农场〗${B}`],
    ["a.txt", `Q: 什么是谷充？\n答: ${A}\nQ: 什么是阳台农场？\n答: ${B}`],
    ["a.txt", `黑话：谷充\n人话：${A}\n黑话：阳台农场\n人话：${B}\n黑话：谷充\n人话：${A}`],
    ["a.txt", `# 谷充\n${A}\n# 阳台农场\n${B}`],
    ["a.txt", `谷充 =  ${A}\n阳台农场 = ${B}`],
    ["a.txt", `谷充\u3000${A}\n阳台农场   ${B}`],
    ["a.txt", `3.1.1 谷充：${A}\n3.2.1 阳台农场：${B}`],
    ["a.csv", `词语,释义\n谷充,${A}\n定义,术语\n${B},阳台农场`],
    ["a.csv", `字詞名,字詞號,通俗解释\n谷充,1,${A}\n阳台农场,2,${B}`],
    ["a.csv", `术语,释义（中文）,释义（英文）\n谷充,${A},x\n阳台农场,${B},y`],
    ["a.txt", `谷充[sound:a.mp3]\t${A}\n<b>阳台农场</b>&nbsp;\t"<ol>\n<li class=""x"">${B}</li>\n</ol>"`],
    [
      "a.txt",
      `#separator:Semicolon\n#html:true\n#guid column:1\n#deck column:2\n#tags column:5\nq1;默认;谷充;${A};新\nq2;默认;阳台农场;<div>${B}</div>;`,
    ],
    ["a.txt", `#separator:tab\n#columns:Back\tFront\n${A}\t谷充\n${B}\t阳台农场`],
    ["a.md", `谷充\t${A}\n阳台农场\t${B}`],
    ["a.txt", `谷充|${A}\n阳台农场 | ${B}`],
    ["a.txt", `【谷充】：${A}\n“阳台农场”：${B}`],
    ["a.txt", `「谷充」：${A}\n"阳台农场"：${B}`],
    ["a.md", `## 新词\n- 谷充：${A}\n- 阳台农场：${B}`],
    [
      "a.jsonl",
      `{"word":"谷充","definitions":["${A}"]}\r\n\n{"definition":"${B}","id":2,"word":" 阳台农场"}`,
    ],
    ["a.json", `[\n{"Term":"谷充","Meaning":"${A}"},\n{"词语":"阳台农场","释义":["${B}",null]}]`],
    ["stdin", `{"word":"谷充","definition":"${A}"}\n{"word":"阳台农场","definition":"${B}"}`],
  ])("%s %j", (name, text) => {
    expect(parseWords(name, text)).toEqual({ words: EXPECTED_WORDS, warnings: [] });
  });
});

describe("numbered lists", () => {
  const markers = [
    ["1.", "2."],
    ["1.\t", "2.\t"],
    ["1\t", "2\t"],
    ["9 ", "10 "],
    ["0,", "1,"],
    ["3.1 ", "3.2 "],
    ["2.0.1\u3000", "2.0.2\u3000"],
    ["１．", "２．"],
    ["一、", "十二、"],
    ["（一）", "（二）"],
    ["①", "②"],
    ["a) ", "b) "],
    ["[1] ", "[2] "],
    ["•\t", "•\t"],
    ["· ", "· "],
  ];
  it.each(markers)("removes %j and %j before any separator", (first, second) => {
    for (const separator of ["：", "\t", ","]) {
      const text = `${first}谷充${separator}${A}\n${second}阳台农场${separator}${B}`;
      expect(parseWords("a.txt", text), text).toEqual({ words: EXPECTED_WORDS, warnings: [] });
    }
  });

  it.each([
    ["1 号线\t甲。\n2 号线\t乙。", { "1 号线": ["甲。"], "2 号线": ["乙。"] }],
    ["1 型糖尿病：甲。\n2 型糖尿病：乙。", { "1 型糖尿病": ["甲。"], "2 型糖尿病": ["乙。"] }],
    ["119\t火警。\n120\t急救。", { 119: ["火警。"], 120: ["急救。"] }],
    ["119\t火警\n120\t急救\n谷充\t充电", { 119: ["火警"], 120: ["急救"], 谷充: ["充电"] }],
    ["996\t加班\n007\t不休息", { 996: ["加班"], "007": ["不休息"] }],
    ["2.4 GHz：频段\n5 GHz：频段", { "2.4 GHz": ["频段"], "5 GHz": ["频段"] }],
    ["1,3-丁二烯：一种气体\n2,4-滴：除草剂", { "1,3-丁二烯": ["一种气体"], "2,4-滴": ["除草剂"] }],
    ["(s)-布洛芬：一种止痛药", { "(s)-布洛芬": ["一种止痛药"] }],
    ["词,释义\n1,一\n2,二", { 1: ["一"], 2: ["二"] }],
    ["1,甲,一\n2,乙,二\n3,丙", { 甲: ["一"], 乙: ["二"], 丙: [] }],
  ])("distinguishes numbers from words in %j", (text, words) => {
    expect(parseWords("a.txt", text).words).toEqual(words);
  });

  it("rejects a numbered list without definitions", () => {
    expect(() => parseWords("a.csv", "1,甲\n2,乙")).toThrow("it lists words without definitions");
  });
});

describe("punctuation inside words and definitions", () => {
  it.each([
    ["a.tsv", `甲\t一,二;三：四\n乙\t五,六`, { 甲: ["一,二;三：四"], 乙: ["五,六"] }],
    ["a.tsv", `甲\t"开头\n乙\t"云"是比喻\n丙\t长5"`, { 甲: ['"开头'], 乙: ['"云"是比喻'], 丙: ['长5"'] }],
    ["a.tsv", `甲\t"开头\n乙\t长5"\n`, { 甲: ['"开头'], 乙: ['长5"'] }],
    ["a.tsv", `甲\t"一\t二\n""三"""\n乙\t四`, { 甲: ['一\t二\n"三"'], 乙: ["四"] }],
    ["a.csv", `甲,"一,\r\n二"\r\n乙,叫"三"`, { 甲: ["一,\n二"], 乙: ['叫"三"'] }],
    ["a.csv", `甲;一,二,三\n乙;四,五`, { 甲: ["一,二,三"], 乙: ["四,五"] }],
    ["a.csv", `三体：黑暗森林,一部小说`, { "三体：黑暗森林": ["一部小说"] }],
    ["a.txt", `甲：一,二：三\n乙:四,五\t六`, { 甲: ["一,二：三"], 乙: ["四,五\t六"] }],
    [
      "a.txt",
      `16:9：比例\nstd::map: 映射\n996:9点上班`,
      { "16:9": ["比例"], "std::map": ["映射"], 996: ["9点上班"] },
    ],
    [
      "a.txt",
      `《三体》：小说|电视剧\n“双一流”大学：名校`,
      { "《三体》": ["小说|电视剧"], "“双一流”大学": ["名校"] },
    ],
    ["a.txt", `1,3-丁二烯：一种气体`, { "1,3-丁二烯": ["一种气体"] }],
    [
      "a.txt",
      `2.5D：伪三维\n985、211：名校\n#话题#：标签`,
      { "2.5D": ["伪三维"], "985、211": ["名校"], "#话题#": ["标签"] },
    ],
    ["a.txt", `1.谷充：充电\n2.5G基站：设备`, { 谷充: ["充电"], "5G基站": ["设备"] }],
    [
      "a.txt",
      `标签：对象的键值对。\n定义：确切的说明。\n别名：命令的另一个名字。`,
      { 标签: ["对象的键值对。"], 定义: ["确切的说明。"], 别名: ["命令的另一个名字。"] },
    ],
    ["a.txt", `甲——一，例如：二。\n乙——三——四。`, { 甲: ["一，例如：二。"], 乙: ["三——四。"] }],
    [
      "a.tsv",
      `<div>\t块元素\n<br>\t换行\nO(n)\t线性`,
      { "<div>": ["块元素"], "<br>": ["换行"], "O(n)": ["线性"] },
    ],
    ["a.tsv", `名称\t说明。\n甲\t包括,术语,定义`, { 名称: ["说明。"], 甲: ["包括,术语,定义"] }],
  ])("%s %j", (name, text, words) => {
    expect(parseWords(name, text)).toEqual({ words, warnings: [] });
  });
});

describe("several texts for a word", () => {
  it("merges rows and columns in first-seen order, without repeats", () => {
    const text = "词,释义1,释义二,例句\n乙,一,二,例一\n甲,三,,\n乙,二,四,例二";
    expect(parseGlossary(text, { name: "a.csv" })).toEqual([
      { word: "乙", definitions: ["一", "二", "四"], examples: ["例一", "例二"] },
      { word: "甲", definitions: ["三"] },
    ]);
  });

  it("returns one entry for each script's spelling, in either row order", () => {
    expect(parseWords("a.txt", "內卷：一\n内卷：二").words).toEqual({ 內卷: ["一"], 内卷: ["二"] });
    expect(parseWords("a.txt", "内卷：二\n內卷：一").words).toEqual({ 內卷: ["一"], 内卷: ["二"] });
  });
});

describe("warnings", () => {
  it.each([
    ["a.tsv", "甲\t\n乙\t二\n丙", { 甲: [], 乙: ["二"], 丙: [] }, `a.tsv: no definition for "甲", "丙".`],
    ["a.jsonl", `{"word":"甲","definition":null}`, { 甲: [] }, `no definition for "甲"`],
    [
      "a.csv",
      "词,释义\n甲,#N/A\n乙,NULL\n丙,——",
      { 甲: [], 乙: [], 丙: [] },
      `no definition for "甲", "乙", "丙"`,
    ],
    ["a.txt", "甲（jiǎ）：第一", { 甲: ["第一"] }, `removed the bracketed qualifier from "甲（jiǎ）"`],
    ["a.txt", "甲：一。\n二、网络类\n乙：二。", { 甲: ["一。"], 乙: ["二。"] }, "no entry in line 2"],
    ["a.csv", "词,释义\n甲,一\n合计,1", { 甲: ["一"] }, "no entry in line 3"],
    [
      "a.txt",
      "甲：\n1. 一。\n2. 二。\n乙：三。",
      { 甲: ["1. 一。\n2. 二。"], 乙: ["三。"] },
      "preceding entry with line 3",
    ],
    ["a.csv", "词,释义\n第一章 网络,\n甲,一", { 甲: ["一"] }, "no entry in line 2"],
    [
      "a.txt",
      "术语表\n作者：小王\n本页收录常用的词。\n\n甲：一。\n乙：二。",
      { 甲: ["一。"], 乙: ["二。"] },
      "no entry in line 1, 2, 3",
    ],
    ["a.txt", "新词表\n甲：一", { 甲: ["一"] }, "found no entry in line 1"],
    ["a.csv", "新词表,\n,\n甲,一", { 甲: ["一"] }, "found no entry in line 1"],
    ["a.csv", "作者,小王\n词,释义\n甲,一", { 甲: ["一"] }, "found no entry in line 1"],
    [
      "a.csv",
      "key,value\n甲,一。",
      { key: ["value"], 甲: ["一。"] },
      "a header or a wrapped line, from line 1",
    ],
    ["a.csv", "词,释义\n甲,一, 二", { 甲: ["一, 二"] }, "surplus cells to the definition in line 2"],
    ["a.csv", "甲,一,二\n乙,三", { 甲: ["一,二"], 乙: ["三"] }, "surplus cells to the definition in line 1"],
    ["a.csv", "词,释义\n甲,一\n,二", { 甲: ["一", "二"] }, "preceding entry with line 3"],
    [
      "a.csv",
      `甲,"开头\n乙,长5"\n丙,三`,
      { 甲: ["开头\n乙,长5"], 丙: ["三"] },
      "preceding entry with line 2",
    ],
    [
      "a.tsv",
      "甲\t一。\n(2)又指：二。\n乙\t三",
      { 甲: ["一。\n(2)又指：二。"], 乙: ["三"] },
      "preceding entry with line 2",
    ],
  ])("%s %j", (name, text, words, warning) => {
    expect(parseWords(name, text)).toEqual({ words, warnings: [expect.stringContaining(warning)] });
  });
});

describe("errors", () => {
  it.each([
    ["a.tsv", " \n", "EMPTY", "a.tsv: it has no entries"],
    ["a.csv", "词语,释义\n", "EMPTY", "a.csv: it has no entries"],
    ["a.txt", "甲 一\n乙 二", "LAYOUT", `a.txt: "甲 一" lacks the separator`],
    ["a.csv", `释义\n${A}\n${B}`, "LAYOUT", "lacks the separator"],
    ["a.txt", "今天下雨了。\n他没有出门。", "LAYOUT", `line 1: "今天下雨了。" lacks the separator`],
    ["a.txt", "甲,一\n乙：二", "LAYOUT", "followed by a comma and by a colon"],
    ["a.tsv", "甲\t一\n乙：二。", "LAYOUT", `a.tsv, line 2: "乙：二。" lacks the separator`],
    [
      "a.csv",
      `词,释义,备注\n甲,"一\n二",\n乙,三,四,五`,
      "LAYOUT",
      "line 4: the row has 4 cells, and the header has 3",
    ],
    ["a.txt", "谷充\n阳台农场", "NO_DEFINITIONS", "a.txt: it lists words without definitions"],
    ["a.tsv", "甲\tjia\t一\n乙\tyi\t二", "COLUMNS", "a.tsv, line 1: the row has 3 cells"],
    ["a.tsv", `${A}\t谷充`, "COLUMNS", "the definitions seem to precede the words"],
    ["a.tsv", "阳台上的小小菜园\t菜园", "COLUMNS", "line 1: the definitions seem to precede"],
    [
      "a.csv",
      "词语,术语,释义\n甲,乙,一",
      "COLUMNS",
      `more than one label could be the word. Found "词语", "术语", "释义"`,
    ],
    ["a.csv", "药,释义\n甲,一", "COLUMNS", `no label identifies the word. Found "药", "释义"`],
    ["a.csv", `黑话,人话\n甲,${A}\n乙,${B}`, "COLUMNS", `a header with unknown labels. Found "黑话", "人话"`],
    ["a.csv", "词,释义\n,一", "INVALID_ENTRY", "a.csv, line 2: the word is missing"],
    ["a.txt", `<?xml version="1.0"?>\n<martif type="TBX">`, "UNSUPPORTED_FORMAT", "the TBX format"],
    ["a.txt", `<?xml version="1.0"?>\n<terms>甲：一</terms>`, "UNSUPPORTED_FORMAT", "the XML format"],
    ["a.txt", "甲\n<b>一</b>\n</>", "UNSUPPORTED_FORMAT", "the MDict format"],
    ["a.txt", "茶 茶 [cha2] /tea/", "UNSUPPORTED_FORMAT", "the CC-CEDICT format"],
    ["a.txt", `#: a.c:1\nmsgid "tea"\nmsgstr "茶"`, "UNSUPPORTED_FORMAT", "the gettext PO format"],
  ])("%s %j", (name, text, code, message) => {
    expect(() => parseWords(name, text)).toThrow(
      expect.objectContaining({ code: `GLOSSARY_${code}`, message: expect.stringContaining(message) }),
    );
  });

  it("reads rows that a spreadsheet padded to its last column, and keeps a quoted cell's commas", () => {
    const padding = ",".repeat(16_382);
    const text = `\ufeff\ufeff"词",释义${padding}\n谷充,"甲,,\n乙"${padding}\n${`,${padding}\n`.repeat(1000)}阳台农场,${B}${padding}`;
    expect(parseWords("a.csv", text)).toEqual({ words: { 谷充: ["甲,,\n乙"], 阳台农场: [B] }, warnings: [] });
  });

  it("applies the limits", () => {
    expect(() => parseWords("a.csv", "a,".repeat(MAX_GLOSSARY_CELLS + 1))).toThrow(
      "a.csv: it has more than 8388608 cells",
    );
    expect(() => parseWords("a.tsv", "\n".repeat(MAX_GLOSSARY_LINES + 1))).toThrow("more than 1048576 lines");
    const rows = Array.from({ length: 2000 }, (_, index) => `甲\t义${index}\n`).join("");
    expect(() => parseWords("a.tsv", rows)).toThrow(`line 1001: "甲" has more than 1000 definitions`);
  });
});

describe("properties", () => {
  const options = { seed: 1, numRuns: 300 };
  const createTextArbitrary = (characters: string) =>
    fc.string({ unit: fc.constantFrom(...characters), maxLength: 12 });
  const createGlossaryArbitrary = (inWords: string, inDefinitions: string) =>
    fc.uniqueArray(
      fc.record({
        word: createTextArbitrary(`云猫a5𩽾 ${inWords}`).map((text) => `甲${text}乙`),
        definitions: createTextArbitrary(`云猫a5🐟 ，。,;:：'"${inDefinitions}`).map((text) => [
          `丙${text}丁丁丁丁丁丁丁丁丁丁丁丁丁`,
        ]),
      }),
      { minLength: 1, selector: ({ word }) => word },
    );
  const quoteCell = (cell: string): string => `"${cell.replaceAll('"', '""')}"`;

  it.each([",", ";", "\t"])("reads back quoted cells between %j", (delimiter) => {
    fc.assert(
      fc.property(
        createGlossaryArbitrary(',;:："', delimiter === "\t" ? "\n" : "\n\t"),
        fc.boolean(),
        (entries, hasHeader) => {
          const rows = entries.map(({ word, definitions }) => [word, ...definitions]);
          const lines = (hasHeader ? [["词", "释义"], ...rows] : rows).map((row) =>
            row.map(quoteCell).join(delimiter),
          );
          expect(parseGlossary(lines.join("\r\n"), { name: "a.csv" })).toEqual(entries);
        },
      ),
      options,
    );
  });

  it.each([
    ["a.tsv", "\t", ',;:："', ""],
    ["a.txt", "：", '"', "\t"],
    ["a.txt", ":", '"', "\t"],
  ])("reads back unquoted lines of %s with %j", (name, separator, inWords, inDefinitions) => {
    fc.assert(
      fc.property(createGlossaryArbitrary(inWords, inDefinitions), (entries) => {
        const lines = entries.map(({ word, definitions }) => word + separator + definitions[0]);
        expect(parseGlossary(lines.join("\n"), { name })).toEqual(entries);
      }),
      options,
    );
  });

  it("reads back JSON", () => {
    fc.assert(
      fc.property(createGlossaryArbitrary(',:"\\', "\n\t\\\u2028"), (entries) => {
        expect(parseGlossary(entries.map((entry) => JSON.stringify(entry)).join("\n"))).toEqual(entries);
        expect(parseGlossary(JSON.stringify(entries, null, 2))).toEqual(entries);
      }),
      options,
    );
  });

  it("gives entries or a one-line message that names the file, whatever the text", () => {
    const unit = fc.constantFrom(
      ...'甲。 \t\n\n\r,;:：""#-1[]{}|*（）`',
      "词语",
      "释义",
      '{"word":',
      "\n## ",
      "\n- ",
      "**",
      "<table>",
      "<tr>",
      "<td>",
      "</td>",
      "<dt>",
      "<dd>",
      "<h2>",
      "<li>",
    );
    const describeResult = (text: string, name: string): string => {
      try {
        return parseGlossary(text, { name }).every(({ word }) => word !== "") ? `${name} read` : "empty word";
      } catch (error) {
        if (!(error instanceof XinciError)) throw error;
        return error.message;
      }
    };
    fc.assert(
      fc.property(
        fc.string({ unit, maxLength: 30, size: "max" }),
        fc.constantFrom("a.csv", "a.tsv", "a.txt", "a.json", "a.yaml", "a.md", "a.html"),
        (text, name) => {
          expect(describeResult(text, name)).toMatch(/^a\.\w+.*$/);
        },
      ),
      { ...options, numRuns: 5000 },
    );
  });
});

describe("a wrapped line that contains a colon", () => {
  const LONG = "夜里电价便宜的时候给汽车的电池充电的做法";

  it.each([
    ["夜里充电，", "例如：汽车。"],
    [LONG, "很常见，比如：汽车。"],
    ["夜里充电，", "很常见，详见https://example.org。"],
    [A, "很常见。好处：省钱。"],
  ])("continues the definition above: %s %s", (start, rest) => {
    const { words, warnings } = parseWords("a.txt", `谷充：${start}\n${rest}\n阳台农场：${B}`);
    expect(words).toEqual({ ...EXPECTED_WORDS, 谷充: [`${start}\n${rest}`] });
    expect(warnings).toEqual(["a.txt: continued the preceding entry with line 2."]);
  });

  it.each(["证券简称", "简称", "如", "一不做，二不休", "《你的名字。》"])(
    "keeps the entry %s after a line with no full stop",
    (word) => {
      expect(parseWords("a.txt", `谷充：${LONG}\n${word}：${B}`).words).toEqual({
        谷充: [LONG],
        [word]: [B],
      });
    },
  );

  it("is an entry with a warning where it may be either, and without one after a complete sentence", () => {
    const { words, warnings } = parseWords(
      "a.txt",
      `谷充：${LONG}\n阳台农场：${B}\n一不做，二不休：做到底。`,
    );
    expect(Object.keys(words)).toEqual(["谷充", "阳台农场", "一不做，二不休"]);
    expect(warnings).toEqual([expect.stringMatching(/a header or a wrapped line, from line 2/)]);
  });
});

describe("aliases and examples", () => {
  it.each([
    ["a.csv", "英文名称,中文名称,别名,释义,例句\nValley charging,谷充,夜充、低谷充电,一。,例。"],
    ["a.csv", "术语（中文）,术语（英文）,简称,定义,示例\n谷充,Valley charging,夜充/低谷充电,一。,例。"],
    ["a.txt", "谷充（英语：Valley charging）：一。\n又称：夜充，低谷充电\n例句：例。"],
    ["a.txt", "术语：谷充\n英文：Valley charging\n别名：夜充；低谷充电\n定义：一。\n示例：例。"],
    ["a.md", "## 谷充 (Valley charging)\n\n- **别名**：夜充、低谷充电\n- **定义**：一。\n- **示例**：例。"],
    [
      "a.yaml",
      "谷充:\n  en: Valley charging\n  aka: [夜充, 低谷充电]\n  description: 一。\n  examples:\n    - 例。",
    ],
  ])("reads them from %s %j", (name, text) => {
    expect(parseGlossary(text, { name })).toEqual([
      {
        word: "谷充",
        definitions: ["一。"],
        examples: ["例。"],
        aliases: ["Valley charging", "夜充", "低谷充电"],
      },
    ]);
  });

  it("removes an alias that belongs to several entries, in either row order", () => {
    const rows = ["甲,AB、丁,一", "乙,AB、甲,二"];
    for (const text of [rows, rows.toReversed()].map((lines) => ["词,别名,释义", ...lines].join("\n"))) {
      const onWarning = vi.fn<(message: string, warning: object) => void>();
      expect(new Set(parseGlossary(text, { name: "a.csv", onWarning }))).toEqual(
        new Set([
          { word: "甲", definitions: ["一"], aliases: ["丁"] },
          { word: "乙", definitions: ["二"] },
        ]),
      );
      expect(onWarning.mock.calls[0][1]).toMatchObject({
        code: "GLOSSARY_AMBIGUOUS_ALIASES",
        details: { file: "a.csv", count: 2 },
      });
    }
  });

  it("merges senses that differ in a qualifier", () => {
    expect(parseGlossary("苹果（水果）：一。\n苹果（公司）：二。")).toEqual([
      { word: "苹果", definitions: ["一。", "二。"] },
    ]);
  });
});

describe("options", () => {
  it.each([
    ["a.csv", `编号,黑话,人话\n1,谷充,${A}\n2,阳台农场,${B}`, "黑話", "人话"],
    ["a.csv", `词语,术语,释义,人话\nx,谷充,y,${A}\nx,阳台农场,y,${B}`, "术语", "人话"],
    ["a.csv", `术语,人话\n谷充,${A}\n阳台农场,${B}`, undefined, "人话"],
    ["a.tsv", `gu\t${A}\t谷充\nyang\t${B}\t阳台农场`, "3", "2"],
    ["a.md", `|黑话|人话|\n|-|-|\n|谷充|${A}|\n|阳台农场|${B}|`, "1", "2"],
    ["a.json", `[{"ci":"谷充","yi":"${A}"},{"ci":"阳台农场","yi":"${B}"}]`, "ci", "yi"],
    ["a.yaml", `谷充:\n  yi: ${A}\n阳台农场:\n  yi: ${B}`, undefined, "yi"],
  ])("selects columns in %s %j", (name, text, wordColumn, definitionColumn) => {
    expect(parseWords(name, text, { wordColumn, definitionColumn })).toEqual({
      words: EXPECTED_WORDS,
      warnings: [],
    });
  });

  it.each([
    ["a.csv", "词语,释义\n甲,一"],
    ["a.json", `[{"词语":"甲","释义":"一"}]`],
  ])("lists the labels of %s when the requested column does not exist", (name, text) => {
    expect(() => parseGlossary(text, { name, definitionColumn: "人话" })).toThrow(
      expect.objectContaining({
        code: "GLOSSARY_COLUMNS",
        details: expect.objectContaining({ labels: ["词语", "释义"] }),
      }),
    );
  });

  it.each([
    ["a.txt", "谷充\n\n阳台农场\n"],
    ["a.txt", "1. 谷充\n2. 阳台农场"],
    ["a.csv", "词语\n谷充\n阳台农场"],
    ["a.csv", "词语,频次\n谷充,3\n阳台农场,2"],
    ["a.tsv", "word\tdefinition\tcount\texample1\n谷充\t\t3\t\n阳台农场\t\t2\t"],
    ["a.json", `["谷充", "阳台农场"]`],
    ["a.md", "# 新词\n\n- 谷充\n- 阳台农场"],
  ])("accepts the word list %s %j with allowMissingDefinitions", (name, text) => {
    expect(parseWords(name, text, { allowMissingDefinitions: true })).toEqual({
      words: { 谷充: [], 阳台农场: [] },
      warnings: [],
    });
  });

  it.each([
    ["a.csv", `术语,人话\n谷充,${A}`, "GLOSSARY_COLUMNS"],
    ["a.txt", "谷充 3 n\n阳台农场 5 n", "GLOSSARY_LAYOUT"],
  ])("does not take %s %j for a word list", (name, text, code) => {
    expect(() => parseWords(name, text, { allowMissingDefinitions: true })).toThrow(
      expect.objectContaining({ code }),
    );
  });
});
