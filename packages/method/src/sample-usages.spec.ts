import { Lexicon } from "@xinci/lexicon";
import { VectorTable } from "@xinci/vectors";
import { expect, it } from "vitest";
import { sampleUsages } from "./sample-usages.ts";

const CLASSES = {
  n: "汽车 学校 医院 电脑 桌子 苹果 河流 森林 飞机 衣服 电话 房间 报纸 农民 商店 窗户 椅子 石头 眼睛 书包",
  v: "学习 离开 购买 喜欢",
  a: "漂亮 干净 聪明",
  d: "已经 非常",
};
const words = Object.values(CLASSES).join(" ").split(" ");
const lexicon = Lexicon.from(VectorTable.from(words, new Float32Array(words.length).fill(1), 1));
const createCorpus = (count, corpusWords = words) =>
  corpusWords.map((word) => Array.from({ length: count }, (_, index) => `${index}，${word}。`));

it("takes nouns, verbs, adjectives and adverbs 9:1:1:1, each with sentences that use it", async () => {
  const sample = await sampleUsages(createCorpus(6), lexicon, 1);
  const counts = Object.values(CLASSES).map(
    (members) => sample.filter(({ word }) => members.includes(word)).length,
  );
  expect(counts).toEqual([18, 2, 2, 2]);
  for (const { word, examples } of sample)
    expect(examples.filter((text) => text.includes(word))).toHaveLength(4);
});

it("omits words seen five times or fewer, and excluded words", async () => {
  const corpus = [...createCorpus(5, ["汽车"]), ...createCorpus(6, ["学校", "医院"])];
  expect((await sampleUsages(corpus, lexicon.without(["医院"]), 1)).map(({ word }) => word)).toEqual([
    "学校",
  ]);
});

it("rejects a corpus in which no word reaches the minimum count", async () => {
  await expect(sampleUsages(createCorpus(5), lexicon, 1)).rejects.toMatchObject({ code: "CORPUS_TOO_SMALL" });
});
