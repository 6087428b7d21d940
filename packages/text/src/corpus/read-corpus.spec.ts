import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, it } from "vitest";
import { readCorpus } from "./read-corpus.ts";
import { MAX_CORPUS_LINE_LENGTH } from "./split-lines.ts";

const directory = mkdtempDisposableSync(join(tmpdir(), "corpus-"));
afterAll(() => directory.remove());

function writeCorpus(name, content) {
  writeFileSync(join(directory.path, name), content);
  return join(directory.path, name);
}

const readLines = async (paths, options?) => (await Array.fromAsync(readCorpus(paths, options))).flat();

it("reads plain and compressed files in order, and counts their stored bytes", async () => {
  const plain = Buffer.from("\ufeff一\r\n\r\n 二 ");
  const compressed = gzipSync("三\n四\n");
  let byteCount = 0;
  const lines = await readLines([writeCorpus("a.txt", plain), writeCorpus("b.txt.gz", compressed)], {
    onProgress: (bytes) => (byteCount = bytes),
  });
  expect(lines).toEqual(["一", "二", "三", "四"]);
  expect(byteCount).toBe(plain.length + compressed.length);
});

it("reads a corpus that is one line, as text and as a JSON record", async () => {
  const text = "新词的向量。".repeat(50_000);
  const lines = await readLines([writeCorpus("line.txt", text)]);
  expect(lines.join("")).toBe(text);
  expect(lines[0].length).toBe(MAX_CORPUS_LINE_LENGTH - (MAX_CORPUS_LINE_LENGTH % 6));
  expect(await readLines([writeCorpus("line.jsonl", JSON.stringify({ text }))])).toEqual(lines);
});

it("recognises JSON Lines by its extension or its first record", async () => {
  expect(await readLines([writeCorpus("wiki_00", '{"text": "\\u4e00\\n二"}\n')])).toEqual(["一", "二"]);
  expect(await readLines([writeCorpus("a.jsonl.gz", gzipSync('"一"\n'))])).toEqual(["一"]);
  expect(await readLines([writeCorpus("braces.txt", "{{一}}")])).toEqual(["{{一}}"]);
  await expect(readLines([writeCorpus("bad.jsonl", "{}\n一")])).rejects.toThrow("bad.jsonl: line 2 is not");
});

it("decodes only the specified encoding", async () => {
  const file = writeCorpus("gbk.txt", Buffer.from("d0c2b4ca", "hex"));
  expect(await readLines([file], { encoding: "gbk" })).toEqual(["新词"]);
  await expect(readLines([file])).rejects.toMatchObject({
    code: "CORPUS_ENCODING",
    details: { file, encoding: "utf-8" },
  });
  await expect(readLines([file], { encoding: "nope" })).rejects.toMatchObject({ code: "UNKNOWN_ENCODING" });
});

it("names a file that cannot be read", async () => {
  const truncated = writeCorpus("truncated.gz", gzipSync("新词\n".repeat(100)).subarray(0, 20));
  for (const [file, code] of [
    [join(directory.path, "missing.gz"), "FILE_NOT_FOUND"],
    [directory.path, "FILE_IS_DIRECTORY"],
    [truncated, "ARCHIVE_DAMAGED"],
  ]) {
    await expect(readLines([file])).rejects.toMatchObject({ code, details: { file } });
  }
});
