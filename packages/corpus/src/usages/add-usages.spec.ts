import { gzipSync } from "node:zlib";
import { cleanEntries, MAX_TEXTS_PER_WORD } from "@xinci/text";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { writeCorpus } from "../../test/corpus-fixtures.ts";
import { addUsages } from "./add-usages.ts";

const createEntries = (...words) => words.map((word) => ({ word, definitions: [] }));
const createSentences = (word, count) =>
  Array.from({ length: count }, (_, day) => `第${day}天还在谈${word}。`);

async function findUsages(entries, lines, options = {}) {
  const result = await addUsages(entries, [writeCorpus(lines)], options);
  return result.entries.map(({ examples = [] }) => examples.toSorted());
}

test("matches a term and its aliases in any script, width and case, and keeps the original text", async () => {
  const usages = ["這個汙點很重要！", "请先添加ＴＡＩＮＴ。", "节点上有一个污点。"];
  const entry = { word: "污点", definitions: ["一种标记"], aliases: ["Taint"], examples: ["已有的例句"] };
  const result = await addUsages(
    [entry, ...createEntries("唢呐")],
    [writeCorpus([`无关的句子。${usages.join("")}`])],
  );
  expect(result.usageCounts).toEqual([3, 0]);
  expect(result.entries[0].examples[0]).toBe("已有的例句");
  expect(result.entries[0].examples.slice(1).sort()).toEqual(usages.toSorted());
  expect(result.entries[1]).toEqual({ word: "唢呐", definitions: [] });
  expect(entry.examples).toEqual(["已有的例句"]);
});

test.each([
  ["内卷", "国内卷烟的销量下降。", "国内内卷十分严重。"],
  ["容器", "这个电容器坏了。", "这个容器坏了。"],
  ["Pod", "他买了一个iPod播放器。", "每个pod都有地址。"],
  ["5G", "内存只有1.5G而已。", "这里有5G网络。"],
  ["1号线", "请换乘11号线地铁。", "请换乘1号线地铁。"],
  ["C++", "他会写ObjC++代码。", "他会写C++代码。"],
  ["𠮷野家", "𠮷野家", "我们去𠮷野家吃饭。"],
])("for %s, rejects %s and accepts %s", async (word, rejected, accepted) => {
  const knownWords = [["国内", "卷烟", "电容器"]];
  expect(await findUsages(createEntries(word), [rejected, accepted], { knownWords })).toEqual([[accepted]]);
});

test("does not match a term inside a longer term", async () => {
  const lines = ["先创建一个容器组。", "再启动一个容器。"];
  expect(await findUsages(createEntries("容器", "容器组"), lines)).toEqual([[lines[1]], [lines[0]]]);
});

test("the sample has no duplicates and does not depend on the order of the glossary or the corpus", async () => {
  const lines = [...createSentences("内卷和躺平", 200), ...createSentences("内卷和躺平", 200)];
  const { entries } = await addUsages(createEntries("内卷", "躺平"), [writeCorpus(lines)]);
  expect(entries.map(({ examples }) => new Set(examples).size)).toEqual([32, 32]);
  const reversed = await addUsages(createEntries("躺平", "内卷"), [writeCorpus(lines.toReversed())]);
  expect(reversed.entries.toReversed()).toEqual(entries);
  const smaller = await addUsages(createEntries("内卷"), [writeCorpus(lines)], { maxUsages: 5 });
  expect(smaller.entries[0].examples).toEqual(entries[0].examples.slice(0, 5));
  const firstHalfCount = entries[0].examples.filter((text) => lines.indexOf(text) < 100).length;
  expect(Math.abs(firstHalfCount - 16)).toBeLessThan(8);
});

test("clips a long sentence around the term, without splitting a surrogate pair", async () => {
  const [[usage]] = await findUsages(createEntries("内卷"), [`${"𠮷".repeat(99)}的内卷${"啊".repeat(99)}`]);
  expect(usage).toBe(`${"𠮷".repeat(29)}的内卷${"啊".repeat(60)}`);
});

test("does not repeat an entry's examples or exceed the glossary's limit on them", async () => {
  const lines = createSentences("内卷", 3);
  const examples = [lines[0], ...createSentences("别的", MAX_TEXTS_PER_WORD - 2)];
  const { entries } = await addUsages([{ word: "内卷", definitions: [], examples }], [writeCorpus(lines)]);
  expect(new Set(entries[0].examples).size).toBe(MAX_TEXTS_PER_WORD);
});

test("reads compressed JSON Lines, and reports progress over all the files", async () => {
  const compressed = gzipSync(JSON.stringify({ id: 1, content: "内卷越来越严重。" }));
  const files = [writeCorpus(compressed, "a.jsonl.gz"), writeCorpus(["大家都不想内卷。"])];
  const progress = [];
  const onProgress = (...values) => progress.push(values);
  expect((await addUsages(createEntries("内卷"), files, { onProgress })).usageCounts).toEqual([2]);
  expect(progress.at(-1)).toEqual([compressed.length + 24, compressed.length + 24]);
});

test("any text yields usages that contain the term and that a glossary accepts unchanged", async () => {
  const text = fc.string({
    unit: fc.constantFrom("内卷", ..."的𠮷a1。”\t\0\n "),
    size: "medium",
    minLength: 1,
  });
  const property = fc.asyncProperty(text, async (content) => {
    const { entries } = await addUsages(createEntries("内卷"), [writeCorpus([content, "结束"])]);
    expect(cleanEntries(entries)).toEqual(entries);
    for (const usage of entries[0].examples ?? []) expect(usage).toContain("内卷");
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("rejects a missing file before reading any, an empty corpus and an invalid option", async () => {
  const [entries, file] = [createEntries("内卷"), writeCorpus([" "])];
  await expect(
    addUsages(entries, [file, `${file}.x`], { onProgress: expect.unreachable }),
  ).rejects.toMatchObject({
    code: "FILE_NOT_FOUND",
  });
  await expect(addUsages(entries, [file])).rejects.toMatchObject({ code: "CORPUS_EMPTY" });
  await expect(addUsages(entries, [file], { maxUsages: 0.5 })).rejects.toThrow(
    "maxUsages must be an integer",
  );
});
