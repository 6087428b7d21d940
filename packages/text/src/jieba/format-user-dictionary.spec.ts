import { Jieba } from "@node-rs/jieba";
import { dict } from "@node-rs/jieba/dict.js";
import { expect, it } from "vitest";
import { formatUserDictionary } from "./format-user-dictionary.ts";

it("writes a dictionary with which jieba segments each word as one token", () => {
  const warnings: string[] = [];
  const words = ["云养猫", "内卷", "Open RAN", "C++模板", "𩽾𩾌鱼", "大的", "内卷", "甲\n乙"];
  const text = formatUserDictionary(words, { onWarning: (message) => warnings.push(message) });

  expect(text.replace(/ [1-9]\d* n\n/g, "|")).toBe("云养猫|内卷|C++模板|𩽾𩾌鱼|大的|");
  expect(warnings).toEqual([expect.stringContaining(`: "Open RAN", "𩽾𩾌鱼", "甲\\n乙".`)]);

  const jieba = Jieba.withDict(dict);
  jieba.loadDict(Buffer.from(text));
  expect(jieba.cut("他爱云养猫，用C++模板，这个行业内卷严重，买大的", true)).toEqual(
    expect.arrayContaining(["云养猫", "C++模板", "内卷", "大的"]),
  );
});

it("preserves the tags of dictionary words", () => {
  const text = formatUserDictionary(["喜欢", "北京", "吉林", "云养猫"]);
  expect(text.replace(/ \d+/g, "")).toBe("喜欢 v\n北京 ns\n吉林 ns\n云养猫 n\n");
});

it("preserves existing lines, and appends only the missing words", () => {
  const existing = "\ufeff内卷 7 v\r\n凯特琳 nz\r\n\r\nEdu Trust认证 2000\r\n云养 900000\r\n台中";
  const words = ["内卷", "台中", "凯特琳", "云养猫"];
  const merged = formatUserDictionary(words, { existing: Buffer.from(existing) });

  expect(merged.replace(/云养猫 \d+/, "云养猫")).toBe(`${existing}\r\n云养猫 n\r\n`);
  expect(formatUserDictionary(words, { existing: merged })).toBe(merged);

  const jieba = Jieba.withDict(dict);
  jieba.loadDict(Buffer.from(`云养 900000\n${merged.split("\r\n").at(-2)}`));
  expect(jieba.cut("云养猫", false)).toEqual(["云养猫"]);
});

it.each([
  ["GBK text", Uint8Array.of(0xc4, 0xda, 0xbe, 0xed), "USER_DICTIONARY_ENCODING"],
  ["a vector table", "1 3\n茶叶 0.1 -0.2 0.3\n", "USER_DICTIONARY_INVALID"],
  ["a glossary", "内卷：过度竞争。\n", "USER_DICTIONARY_INVALID"],
])("refuses to append to %s", (_, existing, code) => {
  expect(() => formatUserDictionary(["云养猫"], { existing, name: "user.dict" })).toThrow(
    expect.objectContaining({ code, details: expect.objectContaining({ file: "user.dict" }) }),
  );
});
