import { expect, test } from "vitest";
import { createDataDirectory, encodeGbk } from "../../test/fixtures.ts";
import { loadCilin, loadItGlossaries, loadNeologisms } from "../index.ts";

test("loads only the synonym lines of Cilin, and names a malformed line", async () => {
  const loadFixture = (text) => loadCilin(createDataDirectory({ "eval/cilin/cilin.txt": encodeGbk(text) }));
  expect(await loadFixture("Aa01A01= 茶 茶叶\r\nAa01A02# 红茶 绿茶\r\nAa01A03@ 咖啡\r\n")).toEqual([
    ["茶", "茶叶"],
  ]);
  await expect(loadFixture("Aa01A01= 茶 茶叶\n咖啡")).rejects.toThrow("line 2: expected a category code");
});

test("loads neologisms, and rejects an unknown kind", async () => {
  const entry = { word: "黑水", definitions: ["咖啡的别称"], kind: "alias", related: ["咖啡"] };
  const loadFixture = (value) =>
    loadNeologisms(createDataDirectory({ "heldout/neologisms-dev.jsonl": JSON.stringify(value) }));
  expect(await loadFixture(entry)).toEqual([entry]);
  await expect(loadFixture({ ...entry, kind: "slang" })).rejects.toThrow("line 1: expected a JSON object");
});

test("merges a term that two IT glossaries define", async () => {
  const options = createDataDirectory({
    "eval/it-glossaries/kubernetes.tsv": "节点\t一台工作机器。\n",
    "eval/it-glossaries/cncf.tsv": "节点\t集群中的计算机。\n",
    "eval/it-glossaries/python.tsv": "协程\t可以暂停的函数。\n",
  });
  expect(await loadItGlossaries(options)).toEqual([
    { word: "节点", definitions: ["一台工作机器。", "集群中的计算机。"] },
    { word: "协程", definitions: ["可以暂停的函数。"] },
  ]);
});
