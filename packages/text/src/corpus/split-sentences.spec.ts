import * as fc from "fast-check";
import { expect, it } from "vitest";
import { splitSentences } from "./split-sentences.ts";

it("keeps punctuation and closing quotes with their sentence", () => {
  expect(splitSentences("他说：“涨了3.5％！”真的吗？！ 是的。\n没有句号")).toEqual([
    "他说：“涨了3.5％！”",
    "真的吗？！",
    "是的。",
    "没有句号",
  ]);
  expect(splitSentences(" \n")).toEqual([]);
});

it("drops only whitespace", () => {
  const text = fc.string({ unit: fc.constantFrom(..."词𠮷a.。！?”） \n") });
  fc.assert(
    fc.property(text, (paragraph) => {
      expect(splitSentences(paragraph).join("").replaceAll(" ", "")).toBe(paragraph.replace(/\s/g, ""));
    }),
    { seed: 1 },
  );
});
