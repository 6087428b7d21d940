import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { viewBytes } from "@xinci/io";
import * as fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import {
  writeTemporaryFile,
  createRandomTable,
  readRows,
  createTemporaryPath,
  SEEDED,
  createTable,
  SAMPLE_ROWS,
} from "../test/fixtures.ts";
import { describeTable, readExcerpt, readRowBlocks, readTable, writeTable } from "./index.ts";

const FORMATS = [
  ["vec", "word2vec-text"],
  ["bin", "word2vec-binary"],
  ["jsonl", "jsonl"],
  ["xv", "xv"],
  ["vec.gz", "word2vec-text"],
];

it.each(FORMATS)("streams a .%s table of many chunks and blocks", async (extension, format) => {
  const table = createRandomTable(2100, 260);
  const written = createTemporaryPath(`table.${extension}`);
  await writeTable(written, table);
  const path = writeTemporaryFile(readFileSync(written), "misnamed.txt");

  const copy = await readTable(path);
  expect(copy.words).toEqual(table.words);
  expect(
    table.words.filter((_, i) => Buffer.compare(viewBytes(copy.row(i)), viewBytes(table.row(i)))),
  ).toEqual([]);
  expect(await describeTable(path)).toEqual({ words: 2100, dimension: 260, format });
  const sizes = [];
  for await (const block of readRowBlocks(path, { limit: 1030 })) sizes.push(block.words.length);
  expect(sizes).toEqual([1024, 6]);
});

it.each(FORMATS)("returns a valid table or a typed error for any damage to a .%s file", async (extension) => {
  const path = createTemporaryPath(`table.${extension}`);
  await writeTable(path, createTable(SAMPLE_ROWS));
  const bytes = [...readFileSync(path)];
  const edit = fc.tuple(fc.nat(bytes.length), fc.nat(12), fc.uint8Array({ maxLength: 4 }));
  await fc.assert(
    fc.asyncProperty(edit, async ([start, removed, inserted]) => {
      const isValid = await readRows(Uint8Array.from(bytes.toSpliced(start, removed, ...inserted))).then(
        (rows) => rows.every(([, ...values]) => values.every(Number.isFinite)),
        (error) => /^Cannot read .*table: .+\.$/.test(error.message) && /^(TABLE|ARCHIVE)_/.test(error.code),
      );
      expect(isValid).toBe(true);
    }),
    { ...SEEDED, numRuns: 200 },
  );
});

it("rejects a table that a container's memory cannot hold, but streams it", async () => {
  const path = createTemporaryPath("table.bin");
  await writeTable(path, createRandomTable(3000, 100));
  const memory = vi.spyOn(process, "constrainedMemory").mockReturnValue(1e6);
  onTestFinished(() => memory.mockRestore());
  await expect(readTable(path)).rejects.toThrow(/1 MB of memory hold at most 1600 words/);
  await expect(readExcerpt(path, { head: 3000 })).rejects.toThrow("at most 1600 words");
  expect((await readExcerpt(path, { head: 1000 })).whole.size).toBe(3000);
});

it("rejects an invalid path or limit", async () => {
  await expect(readTable(createTemporaryPath())).rejects.toThrow(
    /Cannot read .*table: there is no such file/,
  );
  await expect(readTable(dirname(createTemporaryPath()))).rejects.toThrow("it is a directory");
  await expect(readRows("茶 1 2", { limit: 0 })).rejects.toThrow("above 0");
});
