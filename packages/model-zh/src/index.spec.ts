import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { LARGE_MODEL_PATH, MODEL_PATH, readFrequentWords, TABLE_PATH } from "./index.ts";

function countBytes(directory) {
  const entries = readdirSync(directory, { recursive: true }).map((name) => statSync(join(directory, name)));
  return entries.reduce((bytes, entry) => bytes + (entry.isFile() ? entry.size : 0), 0);
}

it("ships at most 15 MB for the large model, and 30 MB of other data", () => {
  expect(countBytes(LARGE_MODEL_PATH)).toBeLessThan(15e6);
  expect(countBytes(dirname(TABLE_PATH)) - countBytes(LARGE_MODEL_PATH)).toBeLessThan(30e6);
});

it("lists the table's words in descending order of frequency", async () => {
  const words = await readFrequentWords();
  expect(new Set(words).size).toBe(100_825);
  expect(words.indexOf("中国")).toBeLessThan(words.indexOf("唢呐"));
});

it.each([
  ["default", MODEL_PATH],
  ["large", LARGE_MODEL_PATH],
])("did not train the %s model on the case studies' words", (_, path) => {
  const targets = JSON.parse(readFileSync(join(path, "targets.json"), "utf8"));
  expect(targets.length).toBeGreaterThan(20_000);
  expect(["唢呐", "准备金", "阿胶"].filter((word) => targets.includes(word))).toEqual([]);
});
