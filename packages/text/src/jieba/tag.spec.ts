import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { segment } from "./segment.ts";
import { tag } from "./tag.ts";

const getWords = (text: string, keep?: string): string[] => tag(text, { keep }).map(({ word }) => word);
const texts = fc.string({
  unit: fc.oneof(
    fc.constantFrom(..."我们喜欢云养猫，。 \n\0a5𩽾🐟", "研究", "生命"),
    fc.string({ unit: "binary", maxLength: 1 }),
  ),
  maxLength: 30,
});

describe("tag", () => {
  it("gives each word its part of speech", () => {
    expect(tag("我们喜欢音乐。")).toEqual([
      { word: "我们", tag: "r" },
      { word: "喜欢", tag: "v" },
      { word: "音乐", tag: "n" },
      { word: "。", tag: "x" },
    ]);
  });

  // The expected values are the output of nodejieba 3.4.4, on which stored models depend.
  it.each([
    ["他也是、我也是；你在（我的）", "他/r|也是/x|、/x|我/r|也/d|是/v|；/x|你/r|在/p|（/x|我/r|的/uj|）/x"],
    ["把它拿唎、走", "把/p|它拿/x|唎/zg|、/x|走/v"],
    ["他丄了我", "他/r|丄/x|了/ul|我/r"],
    ["比为∶也是", "比为/d|∶/x|也/d|是/v"],
    ["用C++和c#写AT&T的A股", "用/p|C++/nz|和/c|c#/nz|写/v|AT&T/nz|的/uj|A/x|股/q"],
    [
      "iPhone15卖5999.5元，涨12%到3.x版",
      "iPhone15/eng|卖/v|5999.5/m|元/m|，/x|涨/v|12/m|%/x|到/v|3./m|x/x|版/n",
    ],
    ["a 7 ab 1.5 v2.0", "a/x| /x|7/x| /x|ab/eng| /x|1.5/m| /x|v2/eng|./x|0/x"],
    ["张力说吉林有区块链和云计算", "张力/nr|说吉林/x|有/v|区块链/nz|和/c|云计算/x"],
    ["蓝翔\r\n韩玉鉴赏", "蓝翔/nz|\r/x|\n/x|韩玉鉴赏/x"],
    ["ＡＢ１２𩽾𩾌鱼", "Ａ/x|Ｂ/x|１/x|２/x|𩽾/x|𩾌/x|鱼/n"],
    ["他佴佴的了", "他/r|佴/x|佴/x|的/uj|了/ul"],
  ])("matches nodejieba on %j", (text, expected) => {
    expect(
      tag(text)
        .map((token) => `${token.word}/${token.tag}`)
        .join("|"),
    ).toBe(expected);
  });

  it("returns `keep` as one token for that call only", () => {
    const text = "云养猫的人天天云养猫";
    const defaultWords = getWords(text);
    expect(getWords(text, "云养猫")).toEqual(["云养猫", "的", "人", "天天", "云养猫"]);
    expect(tag("Open RAN", { keep: "Open RAN" })).toEqual([{ word: "Open RAN", tag: "n" }]);
    expect(defaultWords).not.toContain("云养猫");
    expect(getWords(text)).toEqual(defaultWords);
    expect(getWords(text, "")).toEqual(defaultWords);
  });

  it("agrees with segment, and its tokens concatenate to the text", () => {
    fc.assert(
      fc.property(texts, (text) => {
        expect(getWords(text)).toEqual(segment(text));
        expect(getWords(text).join("")).toBe(text);
        expect(getWords(text, "养猫").join("")).toBe(text);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
