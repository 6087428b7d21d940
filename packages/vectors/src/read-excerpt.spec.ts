import { appendFileSync } from "node:fs";
import { expect, it, vi } from "vitest";
import {
  writeTemporaryFile,
  createRandomTable,
  getRows,
  createTemporaryPath,
  SAMPLE_LINES,
} from "../test/fixtures.ts";
import { readExcerpt, readTable, writeTable } from "./index.ts";

it("loads the first and the selected rows, and streams every row, also onto the same file", async () => {
  const original = createRandomTable(5000, 4);
  const path = createTemporaryPath("table.bin");
  await writeTable(path, original);
  const { table, rows, whole } = await readExcerpt(path, { head: 1500, keep: (_, vector) => vector[0] > 0 });
  const isKept = (row) => row < 1500 || original.row(row)[0] > 0;
  expect([...rows]).toEqual([...original.words.keys()].filter(isKept));
  expect(getRows(table)).toEqual(getRows(original).filter((_, row) => isKept(row)));
  await writeTable(path, whole);
  expect(getRows(await readTable(path))).toEqual(getRows(original));
});

it("does not reread a table that is fully loaded", async () => {
  const { table, whole } = await readExcerpt(writeTemporaryFile(SAMPLE_LINES), { head: 3 });
  expect(whole).toBe(table);
});

it("warns once, and rejects a file that changed between two passes", async () => {
  const path = writeTemporaryFile(SAMPLE_LINES + SAMPLE_LINES);
  const onWarning = vi.fn<(...args: never[]) => void>();
  const { whole } = await readExcerpt(path, { head: 1, onWarning });
  await writeTable(createTemporaryPath("copy.vec"), whole);
  expect(onWarning).toHaveBeenCalledOnce();
  appendFileSync(path, "水 1 2 3\n");
  await expect(writeTable(createTemporaryPath("copy.vec"), whole)).rejects.toThrow(
    "has changed since it was opened",
  );
});

it("applies filterRow on every pass", async () => {
  function filterRow(word, vector) {
    if (word === "铁路") vector.fill(7);
    return word !== "茶叶";
  }
  const { whole } = await readExcerpt(writeTemporaryFile(`3 3\n${SAMPLE_LINES}`), { head: 1, filterRow });
  const output = createTemporaryPath("copy.bin");
  await writeTable(output, whole);
  expect(getRows(await readTable(output))).toEqual([
    ["咖啡", 0.25, 0.5, -1],
    ["铁路", 7, 7, 7],
  ]);
});
