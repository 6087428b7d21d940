import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { pack } from "tar-stream";
import { expect, it, vi } from "vitest";
import {
  encodeBinaryTable,
  concatBytes,
  createRandomTable,
  readRows,
  getRows,
  SEEDED,
  SAMPLE_ROWS,
  SAMPLE_TEXT,
} from "../test/fixtures.ts";

const SAMPLE_BZIP2 = Buffer.from(
  "QlpoOTFBWSZTWYTxanoAABJYeQAQQAN6ACAEmwAgAIGAAmAgAFRTQAMQyaDRqmJ6m1ND1G0jWZSI4ML7WzI6BUF0c1IL3GwXyZGl+zqZ3jlgYPi7kinChIQni1PQ",
  "base64",
);
const HEADER_BZIP2 = Buffer.from("QlpoOTFBWSZTWRP3T2gAAAHYAAAQQAAIACAAMMwMeohxdyRThQkBP3T2gA==", "base64");
const ROWS_BZIP2 = Buffer.from(
  "QlpoOTFBWSZTWdfYvcwAABrYeQAQQANyACAEmwAgAIGAAmAgAFRRoyBo0yNBppJmk0yZGyTYkaquj9NksgKDtLL0oqCDl3EH/cO7Z3Bg/F3JFOFCQ19i9zA=",
  "base64",
);
/** Four million zero bytes. */
const ZEROS_BZIP2 = Buffer.from(
  "QlpoOTFBWSZTWf5U2/MAHqNEAMAAEAAACCAAMMwJqmmipIbUKkh4u5IpwoSH8qbfmA==",
  "base64",
);

function createTar(files: Record<string, string | Buffer>): Promise<Buffer> {
  const archive = pack();
  archive.entry({ name: "pack/", type: "directory" });
  for (const [name, content] of Object.entries(files)) archive.entry({ name: `pack/${name}` }, content);
  archive.finalize();
  return buffer(archive);
}

it("reads gzip and bzip2, also in several members", async () => {
  expect(await readRows(gzipSync(encodeBinaryTable(SAMPLE_ROWS)))).toEqual(SAMPLE_ROWS);
  expect(
    await readRows(concatBytes(gzipSync(SAMPLE_TEXT.slice(0, 9)), gzipSync(SAMPLE_TEXT.slice(9)))),
  ).toEqual(SAMPLE_ROWS);
  expect(await readRows(SAMPLE_BZIP2)).toEqual(SAMPLE_ROWS);
});

it("reads concatenated bzip2 streams, and stops a decompression bomb at its first block", async () => {
  expect(await readRows(concatBytes(HEADER_BZIP2, ROWS_BZIP2))).toEqual(SAMPLE_ROWS);
  const bomb = concatBytes(...Array.from({ length: 10_000 }, () => ZEROS_BZIP2));
  await expect(readRows(bomb)).rejects.toThrow("line 1 is neither");
});

it("returns a valid table or a typed error for any damage to bzip2 data", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 10, max: SAMPLE_BZIP2.length - 1 }),
      fc.nat(255),
      async (index, byte) => {
        const result = await readRows(SAMPLE_BZIP2.with(index, byte)).catch((error: Error) => error.message);
        expect([SAMPLE_ROWS, expect.stringContaining("bzip2 data is damaged")]).toContainEqual(result);
      },
    ),
    SEEDED,
  );
});

it("selects the first table in an archive, and warns about a second one", async () => {
  const onWarning = vi.fn<(message: string) => void>();
  const archive = await createTar({
    "._vectors.txt": "a 1 2\n",
    "README.txt": "Dimensions 100 200\n",
    "notes.txt": "prose ".repeat(500_000),
    empty: "",
    "counts.txt": "茶叶 120\n咖啡 80\n",
    "vectors.txt.gz": gzipSync(SAMPLE_TEXT),
    "other.txt": "水 1 2\n",
  });
  expect(await readRows(archive)).toEqual(SAMPLE_ROWS);
  expect(await readRows(gzipSync(archive), { onWarning })).toEqual(SAMPLE_ROWS);
  expect(onWarning.mock.calls).toEqual([[expect.stringContaining("also holds the table pack/other.txt")]]);
});

it("names the invalid member, and rejects an archive without a table", async () => {
  await expect(readRows(await createTar({ "a.txt": "茶 1 2\n水 1\n" }))).rejects.toThrow(
    "(pack/a.txt): line 2",
  );
  await expect(readRows(await createTar({ "README.md": "Hello" }))).rejects.toThrow("no vector table inside");
});

it("rejects a truncated download, but reads its first rows with a limit", async () => {
  const rows = getRows(createRandomTable(3000, 50));
  const archive = await createTar({ "a.bin": encodeBinaryTable(rows) });
  const downloads = [
    ["gzip", gzipSync(encodeBinaryTable(rows))],
    ["gzip", gzipSync(archive)],
    ["tar", archive],
  ] as const;
  for (const [layer, bytes] of downloads) {
    const half = bytes.subarray(0, bytes.length / 2);
    await expect(readRows(half)).rejects.toThrow(`its ${layer} data is damaged or truncated`);
    expect(await readRows(half, { limit: 5 })).toEqual(rows.slice(0, 5));
  }
  await expect(readRows(SAMPLE_BZIP2.subarray(0, -20))).rejects.toThrow(
    "its bzip2 data is damaged or truncated",
  );
});

it("rejects too many nested layers", async () => {
  let bytes = Buffer.from(SAMPLE_TEXT);
  for (let layer = 0; layer < 6; layer++) bytes = gzipSync(bytes);
  await expect(readRows(bytes)).rejects.toThrow("nested compression or archive layers");
});
