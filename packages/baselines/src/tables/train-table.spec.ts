import { Random } from "@xinci/core";
import { expect, it } from "vitest";
import { ALGORITHMS, fastTextVector, sent2vecVector, trainTable } from "./index.ts";

const TOPICS = [
  "医生 病人 药物 手术 护士 治疗",
  "银行 贷款 利率 股票 债券 存款",
  "足球 比赛 教练 冠军 球员 联赛",
].map((words) => words.split(" "));
const random = new Random("corpus");
const sentences = Array.from({ length: 9000 }, (_, i) =>
  Array.from({ length: 8 }, () => TOPICS[i % 3][random.nextInteger(6)]),
);
const SMALL = { dimension: 10, sample: 0, epochs: 2, threads: 2 };

const getTopic = (word) => TOPICS.findIndex((words) => words.includes(word));
const getNearestTopics = (table, query) => table.nearest(query, { k: 5 }).map(({ word }) => getTopic(word));

it.each(ALGORITHMS)("%s clusters the words of each topic", async (algorithm) => {
  const epochs = { glove: 100, sent2vec: 20 }[algorithm] ?? 2;
  const { table } = await trainTable(algorithm, { sentences }, { ...SMALL, epochs });
  expect([table.size, table.dimension]).toEqual([18, 10]);
  for (const word of table.words)
    expect(getNearestTopics(table, word)).toEqual(Array(5).fill(getTopic(word)));
});

it.each(ALGORITHMS)("%s trains a complete table on one raw sentence", async (algorithm) => {
  const { table } = await trainTable(algorithm, { sentences: ["医生 给病人开药。"] });
  expect(table.words).toEqual(["医生", "给", "病人", "开药", "。"]);
  expect(Math.min(...table.norms)).toBeGreaterThan(0);
});

it("gives the same table for the same seed on one thread, and a different one for another seed", async () => {
  const train = async (seed) =>
    (await trainTable("cbow", { sentences }, { ...SMALL, threads: 1, seed })).table.row(0);
  expect(await train(0)).toEqual(await train(0));
  expect(await train(0)).not.toEqual(await train(1));
});

it("reports each step, up to maxSteps", async () => {
  const events = [];
  await trainTable("cbow", { sentences }, { ...SMALL, maxSteps: 3, onEvent: (event) => events.push(event) });
  expect(events).toEqual([
    { kind: "vocabulary", words: 18, tokens: 72_000, minCount: 5 },
    ...[1, 2, 3].map((step) => ({ kind: "step", step, steps: 3 })),
  ]);
});

it("composes out-of-vocabulary words from fastText's features", async () => {
  const trained = await trainTable("fasttext", { sentences }, SMALL);
  const features = trained.features();
  expect(fastTextVector(features, "银行")).toEqual(trained.table.get("银行"));
  expect(getNearestTopics(trained.table, fastTextVector(features, "球赛"))).toEqual([2, 2, 2, 2, 2]);
  expect(fastTextVector(features, "猫")).toBeUndefined();
});

it("composes a sentence from sent2vec's words and bigrams, which stay within sentences", async () => {
  const texts = ["医生治疗病人。银行 贷款", "医生治疗病人。银行 贷款", "病人治疗"];
  const features = (
    await trainTable("sent2vec", { sentences: texts }, { minCount: 2, dimension: 1 })
  ).features();
  expect(features.words.filter((name) => name.includes(" ")).sort()).toEqual([
    "医生 治疗",
    "治疗 病人",
    "病人 。",
    "银行 贷款",
  ]);
  const sum = ["医生", "治疗", "银行", "医生 治疗"].reduce((total, name) => total + features.get(name)[0], 0);
  expect(sent2vecVector(features, ["医生", "猫", "治疗", "银行"])[0]).toBeCloseTo(sum / 4, 5);
  expect(sent2vecVector(features, ["猫"])).toBeUndefined();
});

it.each([
  ["word2vec", {}, /no algorithm "word2vec". Use one of skip-gram/],
  ["cbow", { window: 101 }, /window is 101, but must be an integer from 1 to 100/],
  ["cbow", { rate: NaN }, /rate is NaN, but must be a number above 0/],
  ["cbow", { dimension: 16_384, minCount: 1 }, /the limit is 4. Lower the dimension/],
])("rejects %s with %o", async (algorithm, options, message) => {
  const words = Array.from({ length: 40_000 }, (_, i) => `词${i}`);
  await expect(trainTable(algorithm, { sentences: [words] }, options)).rejects.toThrow(message);
});

it("throws if training diverges", async () => {
  const options = { ...SMALL, rate: 1, negatives: 100, window: 50 };
  await expect(trainTable("skip-gram", { sentences }, options)).rejects.toThrow(/diverged.*Lower the rate/);
});
