import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { fastTextVector } from "@xinci/baselines/tables";
import { readTable } from "@xinci/vectors";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { createTableCommand } from "./table-command.ts";

let directory;
let stderr;

beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), "xinci-table-"));
  stderr = "";
  vi.spyOn(process.stderr, "write").mockImplementation((text) => (stderr += text));
});

afterEach(() => {
  vi.restoreAllMocks();
  rmSync(directory, { recursive: true });
});

function createFile(name, content) {
  if (content !== undefined) writeFileSync(join(directory, name), content);
  return join(directory, name);
}

const runCommand = (...args) => createTableCommand().exitOverride().parseAsync(args, { from: "user" });

async function trainVocabulary(...args) {
  await runCommand("cbow", ...args, "-o", createFile("table.vec"));
  return (await readTable(createFile("table.vec"))).words;
}

it("segments a raw file, and keeps the tokens of a segmented one", async () => {
  const raw = createFile("raw.txt.gz", gzipSync("医生治疗病人\n"));
  const spaced = createFile("spaced.txt", "\ufeff备付金 的 病人\r\n");
  expect(await trainVocabulary("--corpus", raw, spaced)).toEqual(["病人", "医生", "治疗", "备付金", "的"]);
  expect(stderr).toContain(`${raw}: segmenting\n${spaced}: already segmented`);
});

it("applies --segment and --no-segment", async () => {
  const long = createFile("long.txt", "医生治疗病人 银行发放贷款");
  expect(await trainVocabulary("--corpus", long, "--no-segment")).toEqual(["医生治疗病人", "银行发放贷款"]);
  expect(await trainVocabulary("--corpus", createFile("short.txt", "我的 书"), "--segment")).toEqual([
    "我",
    "的",
    "书",
  ]);
});

it("decodes the corpus with --encoding", async () => {
  const corpus = createFile("gbk.txt", Buffer.from("d0c220b4ca", "hex"));
  await expect(trainVocabulary("--corpus", corpus)).rejects.toThrow(/gbk.txt.*utf-8/i);
  expect(await trainVocabulary("--corpus", corpus, "--encoding", "gbk")).toEqual(["新", "词"]);
});

it("applies its settings, and saves features that reproduce the vectors", async () => {
  const corpus = createFile("corpus.txt", "医生 治疗 病人\n医生 看 病人");
  const outputs = ["-o", createFile("table.bin"), "--features", createFile("features.xv")];
  await runCommand(
    "fasttext",
    "--corpus",
    corpus,
    ...outputs,
    "--dimension",
    "6",
    "--min-count",
    "2",
    "--max-steps",
    "1",
  );
  const table = await readTable(createFile("table.bin"));
  expect([table.words, table.dimension]).toEqual([["医生", "病人"], 6]);
  expect(fastTextVector(await readTable(createFile("features.xv")), "医生")).toEqual(table.get("医生"));
});

it("warns of a setting that the algorithm does not use", async () => {
  await runCommand(
    "glove",
    "--corpus",
    createFile("corpus.txt", "新 词"),
    "-o",
    createFile("table.xv"),
    "--negatives",
    "3",
  );
  expect(stderr).toContain("warning: --negatives has no effect on glove");
});

it("rejects invalid paths before reading any file, and never overwrites the corpus", async () => {
  const corpus = createFile("corpus.txt", "新 词");
  symlinkSync(corpus, createFile("link.txt"));
  const trainCbow = (...args) => runCommand("cbow", "--corpus", corpus, ...args);
  await expect(trainCbow("-o", createFile("link.txt"))).rejects.toThrow(/is also a file of the corpus/);
  await expect(trainCbow("-o", createFile("a.xv"), "--features", createFile("a.xv"))).rejects.toThrow(
    /is also the table/,
  );
  await expect(trainCbow("-o", createFile("a.xv"), "--features", createFile("b.vec"))).rejects.toThrow(
    /must end in .xv/,
  );
  await expect(trainCbow("-o", createFile("a.csv"))).rejects.toThrow(/extension selects the format/);
  await expect(trainCbow(createFile("missing.txt"), "-o", createFile("a.xv"))).rejects.toThrow(
    /missing.txt: no such file/,
  );
  expect([stderr, readFileSync(corpus, "utf8")]).toEqual(["", "新 词"]);
});
