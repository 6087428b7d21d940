import { expect, test } from "vitest";
import { coverageOf, findTexts, takeShots } from "./find-texts.ts";

const dictionaries = [
  [{ word: "電腦", definitions: ["计算的机器"], examples: ["他买了电脑"] }],
  [
    { word: "电脑", definitions: ["计算的机器", "电子计算机"] },
    { word: "和服", definitions: ["日本的衣服"] },
  ],
];
const corpus = [
  ["我们的产品和服务都很好。", "和服。", "今天下雨了。她穿着一件漂亮的和服。", "她穿着一件漂亮的和服。"],
  ["这台电脑的速度非常快。", "和服是日本的传统服装。", "日本人过节时喜欢穿和服。"],
];

test("fills shots with definitions, then examples, then distinct sentences that use the word", async () => {
  const texts = await findTexts(["电脑", "和服", "唢呐"], { dictionaries, corpus, shots: 3 });
  expect(texts.map((word) => takeShots(word, 3).definitions)).toEqual([
    ["计算的机器", "电子计算机", "他买了电脑"],
    ["日本的衣服", "她穿着一件漂亮的和服。", "和服是日本的传统服装。"],
    [],
  ]);
  expect(takeShots(texts[0], 1)).toEqual({ word: "电脑", definitions: ["计算的机器"] });
  expect(coverageOf(texts, 3)).toEqual({
    words: 3,
    defined: 2,
    byDefinitions: 0,
    byDictionary: 1,
    byAnyText: 2,
    withoutText: 1,
  });
});

test("finds a word that is a prefix of another", async () => {
  const texts = await findTexts(["日本", "日本人"], { dictionaries: [], corpus, shots: 1 });
  expect(texts.map(({ sentences }) => sentences)).toEqual([
    ["和服是日本的传统服装。"],
    ["日本人过节时喜欢穿和服。"],
  ]);
});

test("stops reading once every word has its shots", async () => {
  let batchCount = 0;
  function* iterateCorpus() {
    for (const batch of corpus) yield (batchCount++, batch);
  }
  await findTexts(["和服"], { dictionaries, corpus: iterateCorpus(), shots: 2 });
  expect(batchCount).toBe(1);
});
