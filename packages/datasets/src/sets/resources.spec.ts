import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { createDataDirectory } from "../../test/fixtures.ts";
import { AMINO_ACIDS, loadCaseStudies, loadDictionary, loadHeldOut, streamCorpus } from "../index.ts";

test("reads a dictionary, and names a line that is not an entry", async () => {
  const entry = { word: "唢呐", definitions: ["乐器"], examples: [] };
  const loadFixture = (text) =>
    loadDictionary("moe", createDataDirectory({ "dictionaries/moe.jsonl.gz": gzipSync(text) }));
  expect(await loadFixture(JSON.stringify(entry))).toEqual([entry]);
  for (const line of ['{"word":1}', "{"]) {
    await expect(loadFixture(line)).rejects.toThrow("line 1: expected a JSON object with word, definitions");
  }
});

test("reads held-out words and the corpus", async () => {
  const options = createDataDirectory({
    "heldout/dev.tsv": "巡检\t巡视。\n巡检\t官名。\n",
    "corpus/wikipedia-sample.txt.gz": gzipSync("甲\n乙\n"),
    "corpus/sogou-news.txt.gz": gzipSync("丙\n"),
  });
  expect(await loadHeldOut("dev", options)).toEqual([{ word: "巡检", definitions: ["巡视。", "官名。"] }]);
  const paragraphs = [];
  for await (const batch of streamCorpus(options)) paragraphs.push(...batch);
  expect(paragraphs).toEqual(["甲", "乙", "丙"]);
});

test("splits case-study definitions into shots, joining short sentences", async () => {
  const text = "乐器名。一种用嘴吹的管乐器。它的声音非常响亮。参见「喇叭」条。";
  const options = createDataDirectory({
    "case-studies/definitions.jsonl": JSON.stringify({ word: "唢呐", text }),
    "case-studies/usages.jsonl": JSON.stringify({ word: "唢呐", text: "他吹唢呐。" }),
  });
  expect(await loadCaseStudies(options)).toEqual([
    {
      word: "唢呐",
      definitions: ["乐器名。一种用嘴吹的管乐器。", "它的声音非常响亮。"],
      examples: ["他吹唢呐。"],
    },
  ]);
  expect([AMINO_ACIDS.length, AMINO_ACIDS.filter(({ essential }) => essential).length]).toEqual([20, 9]);
});
