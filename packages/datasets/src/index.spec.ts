import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createDataDirectory, flattenSplits, createZip } from "../test/fixtures.ts";
import * as datasets from "./index.ts";

const FRAGMENTS = [
  "词",
  "。",
  "\t",
  "\n",
  " ",
  "1",
  "/o",
  "/ns",
  "/w",
  "[",
  "]",
  "_!_",
  "{{time:",
  "}}",
  "\\n",
  "neutral",
];
const MSRA = ["msraner/train1.txt", "msraner/testright1.txt"];

test.each([
  ["boson", datasets.loadBoson],
  ["msra", datasets.loadMsra],
  ["pd2014", datasets.loadPd2014],
  ["lcqmc", datasets.loadLcqmc],
  ["xnli", datasets.loadXnli],
  ["ud-gsd", datasets.loadTreebank],
  ["thucnews-articles", datasets.loadThucnewsArticles],
  ["thucnews-titles", datasets.loadThucnewsTitles],
  ["toutiao", datasets.loadToutiao],
])("%s returns complete items or an error that names the file, for any content", async (name, load) => {
  const files = datasets.readManifests()[name].files.map(({ file }) => file);
  const options = createDataDirectory(Object.fromEntries(files.map((file) => [file, ""])));
  const property = fc.asyncProperty(
    fc.string({ unit: fc.constantFrom(...FRAGMENTS), maxLength: 8 }),
    async (text) => {
      const content =
        name === "msra" ? createZip(Object.fromEntries(MSRA.map((member) => [member, text]))) : text;
      for (const file of files) writeFileSync(join(options.folder, file), content);
      const isComplete = (item) => Object.values(item).every((value) => (value.length ?? 1) > 0);
      const isValid = await load(options).then(
        (splits) => flattenSplits(splits).every(isComplete),
        ({ message }) => message.startsWith(options.folder),
      );
      expect(isValid).toBe(true);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
