// Fails if the shipped weights' neighbours degrade. The entries and their related words are model-labelled.
import { dot, scaleToNorm } from "@xinci/lexicon";
import { beforeAll, expect, it } from "vitest";
import { Embedder } from "./index.ts";

const parseEntries = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => line.split(" "))
    .map(([word, definition, ...related]) => ({ word, definitions: [definition], related }));

const MISLEADING = parseEntries(`
社畜 被公司压榨、长期加班的上班族。 上班族 加班 白领
柠檬精 很容易嫉妒、羡慕别人的人。 嫉妒 羡慕 妒忌
铲屎官 养猫或养狗的宠物主人。 宠物 养狗 猫 狗
甩锅 把责任推卸给别人。 推卸 推卸责任 推诿
画饼 老板向员工许下无法兑现的承诺。 承诺 兑现 许诺
薅羊毛 利用商家的优惠券和促销活动占便宜。 优惠券 促销 商家
提拉米苏 用咖啡和奶酪做的意大利蛋糕。 蛋糕 奶酪 咖啡
Kotlin 一种运行在Java虚拟机上的编程语言。 Java 编程语言 虚拟机
快乐水 可乐的戏称，因为喝了让人开心。 可乐
袋鼠国 即澳大利亚。 澳大利亚
宇宙行 工商银行的绰号 工商银行 工行
童鞋 同学，网络用语。 同学`);

const TRANSPARENT = parseEntries(`
唢呐 木管上装有铜喇叭口的民间吹奏乐器。
肺炎 肺部受细菌或病毒感染而发炎的疾病。
利率 利息与本金的比率。
篮球赛 两支球队进行的篮球比赛。
高兴 愉快而兴奋。
轿车 供人乘坐的小型汽车。
暴雨 短时间内雨量很大的雨。
硕士生 攻读硕士学位的研究生。`);

const DOMAIN = [
  "调度",
  "监控",
  "部署",
  "备份",
  "扩容",
  "认证",
  "路由",
  "缓存",
  "日志",
  "存储",
  "限流",
  "加密",
].flatMap((task) =>
  ["器", "插件"].map((suffix) => ({
    word: `集群${task}${suffix}`,
    definitions: [`在服务器集群中负责应用程序${task}的软件组件。`],
  })),
);

let embedder;
beforeAll(async () => {
  embedder = await Embedder.load();
});

const embedSeparately = async (entries) =>
  (await embedder.embedEach(entries.map(({ word, definitions }) => [{ word, definitions }]))).map(
    ({ vectors }) => vectors[0],
  );
const listNeighbours = ({ word, vector }, k) =>
  embedder.table.nearest(vector, { k, exclude: word }).map((neighbour) => neighbour.word);

it("finds a related word among the five nearest when the spelling misleads", async () => {
  const vectors = await embedSeparately(MISLEADING);
  const misses = MISLEADING.filter(
    ({ related }, index) => !listNeighbours(vectors[index], 5).some((word) => related.includes(word)),
  );
  expect(misses.map(({ word }) => word)).toEqual([]);
});

it("recovers the neighbours of transparent words", async () => {
  expect((await embedder.evaluate(TRANSPARENT)).overlapAt10).toBeGreaterThan(0.3);
});

it.each([
  ["a placeholder", () => ["（尚未填写）"]],
  ["another word's definition", (index) => TRANSPARENT.at(index - 1).definitions],
])("has more confidence in a real definition than in %s", async (_, getDefinitions) => {
  const real = await embedSeparately(TRANSPARENT);
  const wrong = await embedSeparately(
    TRANSPARENT.map(({ word }, index) => ({ word, definitions: getDefinitions(index) })),
  );
  expect(
    real.filter(({ confidence }, index) => confidence <= wrong[index].confidence).map(({ word }) => word),
  ).toEqual([]);
});

it("separates the terms of one domain, keeps most of their table neighbours, and ignores their order", async () => {
  const computeMeanCosine = (rows) => {
    const units = rows.map(({ vector }) => scaleToNorm(vector));
    const cosines = units.flatMap((unit, index) => units.slice(0, index).map((other) => dot(unit, other)));
    return cosines.reduce((sum, cosine) => sum + cosine) / cosines.length;
  };
  const { vectors: predicted } = await embedder.embed(DOMAIN, { separateTerms: false });
  const { vectors: separated } = await embedder.embed(DOMAIN);
  expect(computeMeanCosine(separated)).toBeLessThan(computeMeanCosine(predicted) - 0.2);
  const sharedCounts = separated.map(
    (row, index) =>
      new Set(listNeighbours(row, 10)).intersection(new Set(listNeighbours(predicted[index], 10))).size,
  );
  expect(sharedCounts.reduce((sum, count) => sum + count) / sharedCounts.length).toBeGreaterThan(5);

  const { vectors: reversed } = await embedder.embed(DOMAIN.toReversed());
  expect(reversed.toReversed()).toEqual(separated);
});
