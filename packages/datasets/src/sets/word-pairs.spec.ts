import { truncateSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createDataDirectory, encodeGbk } from "../../test/fixtures.ts";
import { loadWordPairs } from "./word-pairs.ts";

const loadFixture = (content, name = "wordsim-297") =>
  loadWordPairs(name, createDataDirectory({ "eval/wordsim/297.txt": content }));

test("wordsim-296 lacks one pair of wordsim-297", async () => {
  const text = "OPEC\t石油\t4\nOPEC\t国家\t3";
  expect(await loadFixture(text)).toHaveLength(2);
  expect(await loadFixture(text, "wordsim-296")).toEqual([{ first: "OPEC", second: "国家", score: 3 }]);
});

test("reads pairs back under any line ending, separator, BOM, comment and raters' columns", async () => {
  const word = fc.string({ unit: fc.constantFrom(..."词语a𠮷"), minLength: 1 });
  const pair = fc.record(
    { first: word, second: word, score: fc.nat(1000).map((n) => n / 100) },
    { noNullPrototype: true },
  );
  const layout = fc.tuple(
    fc.constantFrom("\t", " "),
    fc.constantFrom("\n", "\r\n", " 4 4 \n", "\r"),
    fc.constantFrom("", "\ufeff", "# Word 1\n"),
  );
  const property = fc.asyncProperty(
    fc.array(pair, { minLength: 1 }),
    layout,
    async (pairs, [gap, end, start]) => {
      const lines = pairs.map(({ first, second, score }) => [first, second, score].join(gap) + end);
      expect(await loadFixture(start + lines.join(""))).toEqual(pairs);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test.each([
  ["甲\t乙\t1\n丙\t丁\t很像", "297.txt, line 2: expected two words and a score"],
  ["", "297.txt: holds no data"],
  [encodeGbk("苹果\t香蕉\t1"), "297.txt: not valid utf-8"],
])("rejects %j", async (content, message) => {
  await expect(loadFixture(content)).rejects.toThrow(message);
});

test("rejects a file above the size limit without reading it", async () => {
  const options = createDataDirectory({ "eval/wordsim/240.txt": "" });
  truncateSync(join(options.folder, "eval/wordsim/240.txt"), 501e6);
  await expect(loadWordPairs("wordsim-240", options)).rejects.toThrow("501 MB, and the limit is 500");
});
