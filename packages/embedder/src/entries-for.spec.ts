import { expect, it } from "vitest";
import { entriesFor } from "./entries-for.ts";

it("merges both scripts' entries, and adds the terms in their definitions and examples", () => {
  const [taxi, pool, cat] = ["网约车", "拼车", "云养猫"].map((word) => ({ word, definitions: ["新词。"] }));
  const traditionalEntry = { word: "順風車", definitions: ["一種網約車。"], examples: ["他常拼車。"] };
  expect(
    entriesFor({ word: " 顺风车", definitions: ["顺路的车。"] }, [cat, taxi, traditionalEntry, pool]),
  ).toEqual([
    { word: "顺风车", definitions: ["顺路的车。", "一種網約車。"], examples: ["他常拼車。"] },
    taxi,
    pool,
  ]);
});
