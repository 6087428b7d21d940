import { readFileSync } from "node:fs";
import { readGlossary } from "@xinci/text";
import { expect, test } from "vitest";
import { createTemporaryPath, writeCorpus } from "../../test/corpus-fixtures.ts";
import { discoverWords, writeDiscoveredWords } from "../index.ts";
import { MAX_DICTIONARY_WORDS } from "../segmenter.ts";

const FILLER_WORDS = [..."天地山水风云花草木石金火日月星海江河湖田"].flatMap((first) =>
  [..."东西南北上下左右前后"].map((second) => first + second),
);
const KNOWN_WORDS = [..."的大", "语言", "模型", ...FILLER_WORDS];

/** Sentences of pseudo-random known words. Each of `terms` is inserted in as many as its count, evenly spaced. */
function createSentences(terms) {
  let state = 1;
  const drawWord = () => FILLER_WORDS[(state = (state * 48_271) % 2_147_483_647) % FILLER_WORDS.length];
  return Array.from({ length: 1200 }, (_, index) => {
    const inserted = Object.keys(terms).filter((term) => index % (1200 / terms[term]) === 0);
    return `${drawWord()}的${drawWord()}${inserted.map((term) => term + drawWord()).join("")}${drawWord()}。`;
  });
}

async function discoverCounts(lines, options = {}) {
  const words = await discoverWords([writeCorpus(lines)], { knownWords: [KNOWN_WORDS], ...options });
  return Object.fromEntries(words.map(({ word, count }) => [word, count]));
}

test("lists unknown words, compounds of known words and Latin terms, but not their fragments", async () => {
  const terms = { 碳中和: 40, 大语言模型: 30, Kubelet: 20, "GPT-4": 24, 區塊鏈: 12 };
  expect(await discoverCounts(createSentences({ ...terms, 躺平: 8, 2024: 50 }))).toEqual(terms);
});

test("omits a word that the table has in another script or case, or beyond the segmenter's words", async () => {
  const lines = createSentences({ 區塊鏈: 20, Kubelet: 20, 碳中和: 20, 躺平: 20 });
  const padding = Array.from({ length: MAX_DICTIONARY_WORDS }, () => "的");
  const knownWords = [KNOWN_WORDS, ["区块链", "kubelet"], [...padding, "碳中和"]];
  expect(await discoverCounts(lines, { knownWords })).toEqual({ 躺平: 20 });
});

test("counts repeated sentences, but does not list boilerplate or the parts of URLs", async () => {
  const lines = createSentences({ 碳中和: 20 });
  const boilerplate = lines.flatMap((_, page) => [
    "版权所有违者必究。",
    `模型：（http://example.org/${page}）`,
  ]);
  expect(await discoverCounts([...lines, ...lines, ...boilerplate])).toEqual({ 碳中和: 40 });
});

test("sums counts over blocks, including those where a candidate is rare", async () => {
  const lines = [...createSentences({ 碳中和: 100 }), ...createSentences({ 碳中和: 2 })];
  expect(await discoverCounts(lines, { blockLength: 4000 })).toEqual({ 碳中和: 102 });
});

test("finds a word in a corpus of a few sentences", async () => {
  const lines = ["山东躺平的海西。", "天上的躺平。", "躺平水下。"];
  expect(await discoverCounts(lines, { minCount: 3 })).toEqual({ 躺平: 3 });
});

test("applies minCount, limit and maxExamples", async () => {
  const lines = createSentences({ 碳中和: 200, 躺平: 5 });
  expect(await discoverCounts(lines, { minCount: 5 })).toEqual({ 碳中和: 200, 躺平: 5 });
  const options = { knownWords: [KNOWN_WORDS], limit: 1, maxExamples: 4 };
  const words = await discoverWords([writeCorpus(createSentences({ 碳中和: 200, 元宇宙: 20 }))], options);
  expect(words.map(({ word }) => word)).toEqual(["碳中和"]);
  expect(new Set(words[0].examples).size).toBe(4);
  for (const example of words[0].examples) expect(example).toMatch(/^..的..碳中和[^。]+。$/);
  await expect(discoverCounts(lines, { minCount: 0 })).rejects.toMatchObject({ code: "INVALID_OPTION" });
});

test.each(["tsv", "csv", "jsonl"])("writes %s that readGlossary reads back", async (extension) => {
  const words = [
    { word: "碳中和", count: 40, score: 1, examples: ['他说："碳中和,很重要"。', "=1+1，碳中和"] },
    { word: "GPT-4", count: 12, score: 0, examples: ["GPT-4发布了。"] },
  ];
  const path = createTemporaryPath(`new.${extension}`);
  await writeDiscoveredWords(path, words);
  expect(await readGlossary(path, { allowMissingDefinitions: true })).toEqual(
    words.map(({ word, examples }) => ({ word, definitions: [], examples })),
  );
  expect(readFileSync(path, "utf8").includes("'=1+1")).toBe(extension !== "jsonl");
});

test("rejects an output format that it cannot write", async () => {
  const path = createTemporaryPath("new.xlsx");
  await expect(writeDiscoveredWords(path, [])).rejects.toMatchObject({ code: "DISCOVERY_FORMAT" });
});
