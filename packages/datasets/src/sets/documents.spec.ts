import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { pack } from "tar-stream";
import { expect, test } from "vitest";
import { createDataDirectory, flattenSplits, encodeGbk } from "../../test/fixtures.ts";
import { loadFudan, loadThucnewsArticles, loadThucnewsTitles, loadToutiao } from "../index.ts";

const listDocuments = (splits) =>
  flattenSplits(splits)
    .map(({ label, text }) => `${label}: ${text}`)
    .sort();

async function createTar(members) {
  const archive = pack();
  for (const [name, content] of Object.entries(members)) archive.entry({ name }, content);
  archive.finalize();
  return gzipSync(await buffer(archive));
}

const WRAPPED = "这一行在句子的中间就被硬生生地折断了所以要接上";
const createCataloguedDocument = (number) =>
  encodeGbk(
    `【 文献号 】${number}\r\n【分 类 名】体育\r\n【 标  题 】长跑\r\n【 正  文 】\r\n  ${WRAPPED}\r\n下一行。\r\n【责任编辑】某人`,
  );
const FUDAN = {
  "answer/C39-Sports/1.txt": createCataloguedDocument(1),
  "answer/C39-Sports/2.txt": createCataloguedDocument(2),
  "answer/C31-Enviornment/1.txt": Buffer.concat([
    encodeGbk(
      "环境学报\r\nJOURNAL\r\n1999年 第19卷 第1期\r\n\r\n水的研究\r\n中图分类号：X3\r\nAbstract\r\n河水",
    ),
    Buffer.of(0xff),
    encodeGbk("很清。"),
  ]),
  "answer/C31-Enviornment/2.txt": encodeGbk("两类都有。"),
  "answer/C34-Economy/1.txt": encodeGbk("两类都有。"),
  "answer/README": encodeGbk("不是文章"),
};

test("Fudan: drops headers, mastheads, invalid bytes, duplicates, and documents of two classes", async () => {
  const options = createDataDirectory({ "eval/fudan/answer.tar.gz": await createTar(FUDAN) });
  expect(listDocuments(await loadFudan(options))).toEqual([
    "Environment: 水的研究\n河水很清。",
    `Sports: 长跑\n${WRAPPED}下一行。`,
  ]);
  expect(listDocuments(await loadFudan({ ...options, classes: ["Sports"] }))).toHaveLength(1);
  await expect(loadFudan({ ...options, classes: ["Finance"] })).rejects.toThrow("of the class Finance");
});

test("Fudan: adds the training split, and rejects a truncated archive", async () => {
  const answer = await createTar(FUDAN);
  const loadFixture = (train) =>
    loadFudan(createDataDirectory({ "eval/fudan/answer.tar.gz": answer, "eval/fudan/train.tar.gz": train }));
  expect(
    listDocuments(await loadFixture(await createTar({ "train/C3-Art/1.txt": encodeGbk("国画") }))),
  ).toContain("Art: 国画");
  await expect(loadFixture(answer.subarray(0, 300))).rejects.toThrow(
    "train.tar.gz: its gzip data is damaged",
  );
});

test("THUCNews: removes bylines and footers, and names the titles' classes", async () => {
  const options = createDataDirectory({
    "eval/thucnews-articles/cnews.test.txt":
      "体育\t赢球新浪体育讯今天(周一)赢了。(XWT185)\n房产\t涨价。(木木) 我要评论",
    "eval/thucnews-titles/class.txt": "finance\nsports",
    "eval/thucnews-titles/dev.txt": "赢球\t1",
    "eval/thucnews-titles/test.txt": "涨价\t0\n赢球\t1",
  });
  expect(listDocuments(await loadThucnewsArticles(options))).toEqual([
    "体育: 赢球 今天(周一)赢了。",
    "房产: 涨价。",
  ]);
  expect(listDocuments(await loadThucnewsTitles(options))).toEqual(["finance: 涨价", "sports: 赢球"]);
});

test("TouTiao: keeps a headline once across files and ids", async () => {
  const options = createDataDirectory({
    "eval/toutiao/toutiao_cat_data.dev.txt":
      "1_!_103_!_sports_!_赢球_!_湖人,比赛\n2_!_104_!_finance_!_涨价_!_",
    "eval/toutiao/toutiao_cat_data.test.txt": "3_!_103_!_sports_!_赢球_!_湖人",
  });
  expect(listDocuments(await loadToutiao(options))).toEqual(["finance: 涨价", "sports: 赢球\n湖人,比赛"]);
});
