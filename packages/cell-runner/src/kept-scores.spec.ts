import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { createModelCell, createTemporaryDirectory } from "../test/cells.ts";
import { KeptScores } from "./kept-scores.ts";

const [first, second] = [createModelCell(1), createModelCell(2)];

it("round-trips any JSON result, also through a file with a BOM and CRLF", async () => {
  const path = join(createTemporaryDirectory(), "results", "scores.jsonl");
  await fc.assert(
    fc.asyncProperty(fc.json(), async (json) => {
      await (await KeptScores.open(path)).addRecord(first, { seconds: 1, result: JSON.parse(json) });
      writeFileSync(path, `\uFEFF${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
      expect(JSON.stringify((await KeptScores.open(path)).findRecord(first).result)).toBe(json);
    }),
    { seed: 1, numRuns: 20 },
  );
});

it("sorts its lines, stores concurrent additions, and deletes the cells that are not retained", async () => {
  const path = join(createTemporaryDirectory(), "scores.jsonl");
  const readLabels = () => readFileSync(path, "utf8").match(/model \d/g);
  const cache = await KeptScores.open(path);
  await Promise.all([second, first].map((cell) => cache.addRecord(cell, { seconds: 1, result: 0 })));
  expect(readLabels()).toEqual(["model 1", "model 2"]);
  await cache.retainCells([second]);
  expect(readLabels()).toEqual(["model 2"]);
});

it("reports the line number of a merge conflict marker", async () => {
  const path = join(createTemporaryDirectory(), "scores.jsonl");
  writeFileSync(path, "\n<<<<<<< HEAD\n");
  await expect(KeptScores.open(path)).rejects.toThrow(/scores\.jsonl, line 2 is not a valid cell record/);
});
