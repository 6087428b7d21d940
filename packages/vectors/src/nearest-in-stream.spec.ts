import { expect, it } from "vitest";
import { createRandomGenerator, createRandomTable, createTemporaryPath } from "../test/fixtures.ts";
import { nearestInStream, readRowBlocks, writeTable } from "./index.ts";

it.each([1, 3])("matches the in-memory search for %i queries, ties included", async (count) => {
  const getRandom = createRandomGenerator(2);
  const table = createRandomTable(70_000, 7, () => Math.round(getRandom()));
  const path = createTemporaryPath("table.xv");
  await writeTable(path, table);
  const exclude = table.words.slice(-count);
  const queries = exclude.map((word) => table.get(word));
  const options = { k: 60, exclude };
  expect(await nearestInStream(readRowBlocks(path, { reuse: true }), queries, options)).toEqual(
    table.nearestBatch(queries, options),
  );
});
