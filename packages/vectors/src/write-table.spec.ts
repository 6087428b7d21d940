import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import {
  encodeBinaryTable,
  writeTemporaryFile,
  finiteFloat,
  getRows,
  createTemporaryPath,
  SEEDED,
  createTable,
  SAMPLE_ROWS,
  SAMPLE_TEXT,
  type Row,
} from "../test/fixtures.ts";
import {
  checkOutputPath,
  encodeTable,
  readRowBlocks,
  readTable,
  writeTable,
  type WriteOptions,
} from "./index.ts";

async function writeRows(name: string, rows: Row[], options?: WriteOptions): Promise<string> {
  const path = createTemporaryPath(name);
  await writeTable(path, createTable(rows), options);
  return path;
}

it("writes the format that the extension names", async () => {
  expect(readFileSync(await writeRows("a.TXT", SAMPLE_ROWS), "utf8")).toBe(SAMPLE_TEXT);
  expect(readFileSync(await writeRows("a.bin", SAMPLE_ROWS))).toEqual(encodeBinaryTable(SAMPLE_ROWS));
  expect(readFileSync(await writeRows("a.jsonl", [SAMPLE_ROWS[0]]), "utf8")).toBe(
    '{"word":"茶叶","vector":[0.5,0.25,-1]}\n',
  );
  expect(readFileSync(await writeRows("a.Xv.GZ", SAMPLE_ROWS)).readUInt16BE()).toBe(0x1f8b);
});

it.each(["vec", "bin", "jsonl", "xv", "npy", "safetensors"])(
  "round-trips any words and values through .%s",
  (extension) => {
    const anyWord = fc.string({ unit: "binary" });
    const word = ["vec", "bin"].includes(extension)
      ? anyWord.filter((text) => /^[^ \t\r\n]+$/.test(text))
      : anyWord;
    const rows = fc.integer({ min: 1, max: 5 }).chain((dimension) =>
      fc.uniqueArray(fc.tuple(word, ...Array.from({ length: dimension }, () => finiteFloat)), {
        minLength: 1,
        selector: ([text]) => text,
      }),
    );
    return fc.assert(
      fc.asyncProperty(rows, async (rows) => {
        expect(getRows(await readTable(await writeRows(`a.${extension}`, rows)))).toEqual(rows);
      }),
      { ...SEEDED, numRuns: 50 },
    );
  },
);

it.each(["vec", "bin"])(
  "renames words that .%s cannot hold, and never onto another row",
  async (extension) => {
    const onWarning = vi.fn<(message: string) => void>();
    const words = ["Wi Fi", "Wi\nFi", "Wi_Fi", "", "绿\u3000茶"];
    const path = await writeRows(
      `a.${extension}`,
      words.map((word) => [word, 1, 2]),
      { onWarning },
    );
    expect((await readTable(path)).words).toEqual(["Wi_Fi_2", "Wi_Fi_3", "Wi_Fi", "_", "绿\u3000茶"]);
    expect(onWarning.mock.calls).toEqual([[expect.stringContaining('renamed 3 words ("Wi Fi" → "Wi_Fi_2"')]]);
  },
);

it("streams a file onto itself with rows added", async () => {
  const path = writeTemporaryFile(SAMPLE_TEXT, "a.vec");
  async function* blocks() {
    yield* readRowBlocks(path);
    yield { words: ["绿 茶"], values: Float32Array.of(1, 2, 3) };
  }
  await writeTable(path, { size: 4, dimension: 3, blocks });
  expect(getRows(await readTable(path))).toEqual([...SAMPLE_ROWS, ["绿_茶", 1, 2, 3]]);
});

describe.each(["a.vec", "a.xv.gz", "a.npy"])("leaves %s untouched", (name) => {
  it.each([
    [2, [1], "size is 2, but it yielded 1"],
    [1, [NaN], '"茶" has NaN'],
    [1, [1, 2], "but there are 2"],
  ])("when a source of size %d gives %j", async (size, values, message) => {
    const path = writeTemporaryFile("old", name);
    const blocks = () => [{ words: ["茶"], values: Float32Array.from(values) }];
    await expect(writeTable(path, { size, dimension: 1, blocks })).rejects.toThrow(message);
    expect(readFileSync(path, "utf8")).toBe("old");
    expect(readdirSync(dirname(path))).toEqual([name]);
  });
});

it("rejects an invalid output path before writing", async () => {
  expect(() => checkOutputPath(createTemporaryPath("a.csv"))).toThrow(
    "Use one of .vec, .txt, .bin, .jsonl, .xv",
  );
  expect(() => checkOutputPath(createTemporaryPath("a.gz"))).toThrow("Use one of");
  expect(() => checkOutputPath(join(createTemporaryPath("none"), "a.vec"))).toThrow("none does not exist");
  expect(() => checkOutputPath(dirname(createTemporaryPath()))).toThrow("it is a directory");
  await expect(writeRows("a.vec", SAMPLE_ROWS, { quantise: true })).rejects.toThrow(
    "only .xv can be quantised",
  );
});

it.each(["vec", "bin", "jsonl", "xv"] as const)("streams the bytes of a .%s file", async (extension) => {
  const chunks = await Array.fromAsync(encodeTable(createTable(SAMPLE_ROWS), extension));
  expect(Buffer.concat(chunks)).toEqual(readFileSync(await writeRows(`a.${extension}`, SAMPLE_ROWS)));
});
