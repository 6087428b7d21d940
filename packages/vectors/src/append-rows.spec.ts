import { appendFileSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, it, vi } from "vitest";
import {
  createRandomTable,
  createTable,
  createTemporaryPath,
  encodeBinaryTable,
  getRows,
  SAMPLE_ROWS,
  writeTemporaryFile,
} from "../test/fixtures.ts";
import { appendRows, readExcerpt, readTable, writeTable } from "./index.ts";

/** More than one read chunk. */
const LARGE_ROWS = getRows(createRandomTable(3000, 100)).with(9, ["a_b", ...Array(100).fill(1)]);
const createAddedRows = (word, dimension) => createTable([[word, ...Array(dimension).fill(2)]]);

it.each([
  ["\n", {}, LARGE_ROWS],
  ["", {}, LARGE_ROWS],
  ["\r\n", { limit: 2800 }, LARGE_ROWS.slice(0, 2800)],
  ["\n", { filterRow: (word) => !word.endsWith("9") }, LARGE_ROWS.filter(([word]) => !word.endsWith("9"))],
])(
  "copies binary rows that end in %j without decoding them, given %o",
  async (ending, options, expectedRows) => {
    const path = writeTemporaryFile(encodeBinaryTable(LARGE_ROWS, ending), "table.bin");
    const { whole } = await readExcerpt(path, { head: 5, ...options });
    const decodeBlocks = vi.spyOn(whole, "blocks");
    const onProgress = vi.fn<() => void>();
    await writeTable(
      path,
      appendRows(appendRows(whole, createAddedRows("茶", 100)), createAddedRows("水", 100)),
      { onProgress },
    );
    const addedRows = ["茶", "水"].flatMap((word) => getRows(createAddedRows(word, 100)));
    expect(readFileSync(path).equals(encodeBinaryTable([...expectedRows, ...addedRows]))).toBe(true);
    expect(decodeBlocks).not.toHaveBeenCalled();
    expect(onProgress).toHaveBeenLastCalledWith(expectedRows.length + 2, expectedRows.length + 2);
  },
);

it("does not rename an added word onto a copied one", async () => {
  const path = writeTemporaryFile(encodeBinaryTable(LARGE_ROWS), "table.bin");
  const { whole } = await readExcerpt(path, { head: 5 });
  await writeTable(path, appendRows(whole, createAddedRows("a b", 100)));
  expect((await readTable(path)).words.at(-1)).toBe("a_b_2");
});

const [TEA, COFFEE] = SAMPLE_ROWS;
const SPACED_ROWS = [TEA, ["Wi Fi", 1, 2, 3], COFFEE];
it.each([
  ["is compressed", gzipSync(encodeBinaryTable(SAMPLE_ROWS)), undefined, SAMPLE_ROWS],
  ["has a duplicate word", encodeBinaryTable([TEA, TEA, COFFEE]), undefined, [TEA, COFFEE]],
  ["has a word with a space", encodeBinaryTable(SPACED_ROWS), undefined, [TEA, ["Wi_Fi", 1, 2, 3], COFFEE]],
  [
    "has an omitted word with a space",
    encodeBinaryTable(SPACED_ROWS),
    (word) => word !== "Wi Fi",
    [TEA, COFFEE],
  ],
  [
    "is modified by filterRow",
    encodeBinaryTable([TEA, COFFEE]),
    (word, vector) => word !== "茶叶" || !!vector.fill(7),
    [["茶叶", 7, 7, 7], COFFEE],
  ],
])("decodes a binary table that %s", async (_, content, filterRow, expectedRows) => {
  const { whole } = await readExcerpt(writeTemporaryFile(content), { head: 1, filterRow });
  const output = createTemporaryPath("output.bin");
  await writeTable(output, whole);
  expect(readFileSync(output)).toEqual(encodeBinaryTable(expectedRows));
});

it("rejects a binary file that changed before the copy", async () => {
  const path = writeTemporaryFile(encodeBinaryTable(SAMPLE_ROWS), "table.bin");
  const { whole } = await readExcerpt(path, { head: 1 });
  appendFileSync(path, "\n");
  await expect(writeTable(path, whole)).rejects.toMatchObject({ code: "TABLE_CHANGED" });
});
