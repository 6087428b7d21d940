import { mkdirSync, mkdtempDisposableSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, it } from "vitest";
import { MAX_GLOSSARY_BYTES } from "./limits.ts";
import { readGlossary } from "./read-glossary.ts";

const TEXT = "茶,饮料\r\n";
const ENTRIES = [{ word: "茶", definitions: ["饮料"] }];
const GBK = Buffer.from("b2e82cd2fbc1cf0d0a", "hex");

const directory = mkdtempDisposableSync(join(tmpdir(), "xinci-text-"));
afterAll(() => directory.remove());

function writeFixture(name: string, content: string | Buffer): string {
  const path = join(directory.path, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

it.each([
  ["plain.csv", `\ufeff${TEXT}`, undefined],
  ["词 表.CSV.GZ", gzipSync(TEXT), undefined],
  ["gbk.csv", GBK, "gbk"],
  ["unicode.txt", Buffer.from(`\ufeff${TEXT}`, "utf16le"), undefined],
  ["big-endian.txt", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16(), "utf-8"],
  ["unmarked.txt", Buffer.from(TEXT, "utf16le"), "utf-16le"],
])("reads %s from a path and from bytes", async (name, content, encoding) => {
  expect(await readGlossary(writeFixture(name, content), { encoding })).toEqual(ENTRIES);
  expect(await readGlossary(new Uint8Array(Buffer.from(content)), { encoding })).toEqual(ENTRIES);
});

it.each([
  ["gbk.csv", GBK, undefined, "GLOSSARY_ENCODING"],
  ["utf8.tsv", "茶叶\t饮料\n", "gbk", "GLOSSARY_ENCODING_IS_UTF8"],
  ["truncated.csv.gz", gzipSync(TEXT).subarray(0, 15), undefined, "ARCHIVE_DAMAGED"],
  ["old.xls", "", undefined, "GLOSSARY_UNSUPPORTED_FORMAT"],
  [
    "binary.mdx",
    Buffer.from("\u1000<Dictionary GeneratedByEngineVersion=茶", "utf16le"),
    undefined,
    "GLOSSARY_UNSUPPORTED_FORMAT",
  ],
  ["text.xlsx", TEXT, undefined, "GLOSSARY_INVALID_WORKBOOK"],
])("rejects %s from a path and from bytes", async (name, content, encoding, code) => {
  const file = writeFixture(name, content);
  await expect(readGlossary(file, { encoding })).rejects.toMatchObject({ code, details: { file } });
  await expect(readGlossary(Buffer.from(content), { name, encoding })).rejects.toMatchObject({
    code,
    details: { file: name },
  });
});

it("rejects a missing file and an unknown encoding", async () => {
  await expect(readGlossary(join(directory.path, "none.tsv"))).rejects.toMatchObject({
    code: "FILE_NOT_FOUND",
  });
  await expect(readGlossary(GBK, { encoding: "ansi" })).rejects.toMatchObject({ code: "UNKNOWN_ENCODING" });
});

it("rejects a file that is too large, before or after decompression", async () => {
  const path = writeFixture("large.tsv", "");
  truncateSync(path, MAX_GLOSSARY_BYTES + 1);
  await expect(readGlossary(path)).rejects.toThrow("more than 128 MB");
  const compressed = Buffer.concat(Array(129).fill(gzipSync(Buffer.alloc(2 ** 20))));
  await expect(readGlossary(compressed)).rejects.toThrow("more than 128 MB");
});

it("reads a directory with one page for each term", async () => {
  const pages = {
    "a.md": `---\ntitle: 谷充（Valley charging）\nshort_description: >\n  摘要。\naka:\n- 夜充\naliases: [/old/a/]\n---\n<!--\ntitle: English\n\nText.\n-->\n\n给{{< glossary_tooltip text="电池" term_id="battery" >}}\n充电。\n\n<!--more-->\n\n## 好处\n\n省钱。`,
    "b/index.md": "# 阳台农场\n\n![图](a.png)\n\n## 是什么\n\n小菜园。\n\n## 历史\n\n很久了。",
    "c.html": "<title>站点</title><nav>首页</nav><h1>茶歇</h1><p>会间休息。</p>",
    "d.md": "---\nterm: 拼单\ndefinition: 一起下单。\n---\n正文。",
    "e.md": "# E\n\n- 早鸟：提前报名。\n- 尾单：最后一单。",
    "f.csv": TEXT,
    "盲盒.md": "不知内容的盒子。",
    "empty.md": "---\ntitle: 草稿\n---\n",
    "README.md": "# 仓库\n\n欢迎。",
    "_index.md": "---\ntitle: 首页\n---\n欢迎。",
    ".obsidian/app.json": "{}",
    "a.png": "\0",
  };
  for (const [name, content] of Object.entries(pages)) writeFixture(join("pages", name), content);
  const warnings: string[] = [];
  const entries = await readGlossary(join(directory.path, "pages"), {
    name: "pages",
    onWarning: (message) => warnings.push(message),
  });
  expect(entries).toEqual([
    { word: "谷充", definitions: ["给电池\n充电。"], aliases: ["Valley charging", "夜充"] },
    { word: "阳台农场", definitions: ["小菜园。"] },
    { word: "茶歇", definitions: ["会间休息。"] },
    { word: "拼单", definitions: ["一起下单。"] },
    { word: "早鸟", definitions: ["提前报名。"] },
    { word: "尾单", definitions: ["最后一单。"] },
    ...ENTRIES,
    { word: "盲盒", definitions: ["不知内容的盒子。"] },
  ]);
  expect(warnings).toEqual([`pages: found no entry in "empty.md".`]);
});
