import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  createDataDirectory,
  flattenSplits,
  encodeGbk,
  generateLines,
  formatSentence,
  createZip,
} from "../../test/fixtures.ts";
import { loadBoson, loadMsra, loadPd1998, loadPd2014 } from "../index.ts";
import { tagWords } from "./tag-words.ts";

const loadBosonText = (text) => loadBoson(createDataDirectory({ "eval/boson/BosonNLP_NER_6C.txt": text }));
const formatSentences = (splits) => flattenSplits(splits).map(formatSentence).sort();

test("Boson: nested tags, literal line breaks, and sentence ends inside entities", async () => {
  const text =
    "{{location:{{location: 北京}}}}{{location:上海}}很大\\n他说：“好。”{{product_name:你好！朋友}}上映。";
  expect(formatSentences(await loadBosonText(text))).toEqual([
    "他说/O ：/O “/O 好/O 。/O ”/O",
    "你好/B-product_name ！/I-product_name 朋友/I-product_name 上映/O 。/O",
    "北京/B-location 上海/B-location 很大/O",
  ]);
  for (const malformed of ["{{time:今天", "今天}}{{time:"])
    await expect(loadBosonText(`好\n${malformed}`)).rejects.toThrow("line 2");
});

test("Boson: a document's sentences are in one split", async () => {
  const splits = await loadBosonText(generateLines(300, (index) => `${index}来。${index}去。`));
  for (const split of Object.values(splits))
    expect(new Set(split.map(({ words }) => words[0])).size).toBe(split.length / 2);
  expect(Math.abs(splits.test.length / 600 - 0.3)).toBeLessThan(0.08);
});

test("MSRA: segments both splits independently of their entities, and deduplicates them", async () => {
  const archive = createZip({
    "msraner/train1.txt": "北京/ns 欢/o 迎/o 你/o \n中/ns 国/o 银行/o １９９８/o 开业/o \n",
    "msraner/testright1.txt": "北京/ns 欢迎你/o \n",
  });
  const { train, dev, test } = await loadMsra(createDataDirectory({ "eval/msra/msraner.zip": archive }));
  expect([...train, ...dev].map(formatSentence)).toEqual(["中国银行/O 1998/O 开业/O"]);
  expect(test.map(formatSentence)).toEqual(["北京/B-LOC 欢迎/O 你/O"]);
});

test("segmentation is lossless and independent of the entities, and tags are valid BIO", async () => {
  const span = fc.record({
    text: fc.string({ unit: fc.constantFrom(..."中国银行的 a1，𠮷"), maxLength: 5 }),
    type: fc.constantFrom(undefined, "PER", "LOC"),
  });
  const property = fc.property(fc.array(span), (spans) => {
    const text = spans.map((part) => part.text).join("");
    const { words, tags } = tagWords(spans);
    expect(words.join("")).toBe(text.replaceAll(" ", ""));
    expect(words).toEqual(tagWords([{ text }]).words);
    expect(tags.filter((tag, index) => tag[0] === "I" && tags[index - 1]?.slice(1) !== tag.slice(1))).toEqual(
      [],
    );
  });
  await fc.assert(property, { seed: 1 });
});

test("People's Daily: GBK, ids, compounds, sentences and articles", async () => {
  const line =
    "19980101-01-001-001/m  [中央/n  电台/n]nt  说/v  “/w  好/a  。/w  ”/w  [/w  1/2/m  ]/w  \r\n\r\n";
  const loadFixture = (text) =>
    loadPd1998(
      createDataDirectory({ "eval/pd1998/199801.zip": createZip({ "199801.txt": encodeGbk(text) }) }),
    );
  expect(formatSentences(await loadFixture(line))).toEqual([
    "[/w 1/2/m ]/w",
    "中央/n 电台/n 说/v “/w 好/a 。/w ”/w",
  ]);
  const oneArticle = await loadFixture(
    generateLines(50, (index) => `19980101-01-001-${100 + index}/m  ${index}/m`),
  );
  expect(
    Object.values(oneArticle)
      .map(({ length }) => length)
      .sort(),
  ).toEqual([0, 0, 50]);
});

test("People's Daily of 2014 closes its compounds with a slash", async () => {
  const options = createDataDirectory({ "eval/pd2014/2014.txt": "据/p [纽约/nsf 时报/n]/nz 报道/v 。/w" });
  expect(formatSentences(await loadPd2014(options))).toEqual(["据/p 纽约/nsf 时报/n 报道/v 。/w"]);
});
