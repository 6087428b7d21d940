import { expect, it } from "vitest";
import { parseHeadword } from "./parse-headword.ts";

it.each([
  ["污点（Taint）", "污点", ["Taint"]],
  ["bytecode -- 字节码", "字节码", ["bytecode"]],
  ["污点 / Taint", "污点", ["Taint"]],
  ["污点\nTaint", "污点", ["Taint"]],
  ["【污点】（Taint）", "污点", ["Taint"]],
  ["工作组（Working Group，WG）", "工作组", ["Working Group", "WG"]],
  ["工作组（Working Group）（WG）", "工作组", ["Working Group", "WG"]],
  ["Working Group (WG) — 工作组", "工作组", ["Working Group", "WG"]],
  ["网际协议（TCP/IP）", "网际协议", ["TCP/IP"]],
  ["Pod（容器组）", "Pod", ["容器组"]],
  ["CPU(Central Processing Unit)", "CPU", ["Central Processing Unit"]],
  ["北京大学（北大）", "北京大学", ["北大"]],
  ["番茄（又称西红柿、洋柿子）", "番茄", ["西红柿", "洋柿子"]],
])("separates the aliases of %j", (text, word, aliases) => {
  expect(parseHeadword(text)).toEqual({ word, aliases, hasQualifier: false });
});

it.each([
  "苹果（水果）",
  "苹果（苹果公司）",
  "苹果（píng guǒ）",
  "苹果(2)",
  "苹果 (n.)",
  "Go（编程语言）",
  "Mercury (planet)",
  "Job (deprecated)",
])("removes the qualifier of %j", (text) => {
  expect(parseHeadword(text)).toEqual({ word: text.split(/ ?[(（]/)[0], aliases: [], hasQualifier: true });
});

it.each([
  "O(n)",
  "print()",
  "氧化铁(III)",
  "(s)-布洛芬",
  "镜像 Pod",
  "输入/输出",
  "X—射线",
  "f-字符串",
  "《三体》",
  "std::",
  "CI / CD",
])("preserves %j", (word) => {
  expect(parseHeadword(word)).toEqual({ word, aliases: [], hasQualifier: false });
});
