import { copyFileSync, mkdtempDisposableSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Random } from "@xinci/core";
import { writeFilesAtomically } from "@xinci/io";
import { MAX_FREQUENT_WORDS } from "@xinci/lexicon";
import { readTable, VectorTable, writeTable } from "@xinci/vectors";
import * as fc from "fast-check";
import { afterAll, describe, expect, it, vi } from "vitest";
import {
  Embedder,
  listGlossaryWords,
  prepareConversion,
  prepareUpdate,
  recordEmbedding,
  TableOutput,
} from "./index.ts";

vi.mock("@xinci/io", { spy: true });

const directory = mkdtempDisposableSync(join(tmpdir(), "xinci-update-"));
afterAll(() => directory.remove());

const WORDS = ["茶", "饮料", "汽车", "司机", "铁路", "绿茶", "Wi_Fi"];
const createEntry = (word, definition, ...aliases) => ({ word, definitions: [definition], aliases });
const MILK_TEA = createEntry("奶茶", "一种茶，饮料。");
const TAXI = createEntry("网约车", "司机的汽车。");

function createRandomTable(words, seed = "values") {
  const random = new Random(seed);
  return VectorTable.from(
    words,
    new Float32Array(words.length * 4).map(() => random.nextInteger(2001) / 1000 - 1),
    4,
  );
}

let fileCount = 0;
const createPath = (extension = "vec") => join(directory.path, `${fileCount++}.${extension}`);

async function createTableFile(table = createRandomTable(WORDS), extension = "vec") {
  const path = createPath(extension);
  await writeTable(path, table);
  return path;
}

async function extendFile(path, glossary, { vectors = path, prune, replaceBeyond, force, onWarning } = {}) {
  using output = await TableOutput.open(path, { force, onWarning });
  const update = await prepareUpdate(output, glossary, {
    load: { vectors, onWarning },
    extend: { replaceBeyond },
    prune,
  });
  await output.write(update);
  return update.changes;
}

async function embedToFile(path, glossary) {
  using output = await TableOutput.open(path);
  await output.checkReplaceable(listGlossaryWords(glossary));
  const embedder = await Embedder.load({ vectors: createRandomTable(WORDS) });
  await output.write(recordEmbedding(await embedder.embed(glossary)));
}

async function readRows(path) {
  const table = await readTable(path);
  return table.words.map((word, row) => [word, [...table.row(row)]]);
}

async function expectEqualToFirstRun(path, originalPath, glossary, options) {
  const expectedPath = createPath(path.split(".").at(-1));
  await extendFile(expectedPath, glossary, { ...options, vectors: originalPath });
  expect(readFileSync(path).equals(readFileSync(expectedPath))).toBe(true);
}

describe("an update", () => {
  it("with prune equals extending the original table, after any sequence of glossaries", async () => {
    const word = fc.constantFrom("奶茶", "茶车", "网约车", "绿茶", "鐵路", "Wi Fi", "Open RAN", "Open_RAN");
    const definition = fc.constantFrom("一种茶。", "司机的奶茶。", "网约车和绿茶。", "Open RAN", "qwrtp");
    const entry = fc.record({
      word,
      definitions: fc.tuple(definition),
      aliases: fc.array(word, { maxLength: 1 }),
    });
    const run = fc.record({
      glossary: fc.array(entry, { minLength: 1, maxLength: 4 }),
      replaceBeyond: fc.constantFrom(undefined, 4),
      prune: fc.boolean(),
    });
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom("vec", "bin", "jsonl", "xv"),
        fc.array(run, { minLength: 2, maxLength: 3 }),
        async (extension, runs) => {
          const [path, originalPath] = [await createTableFile(undefined, extension), await createTableFile()];
          const lastRun = { ...runs.at(-1), prune: true };
          for (const { glossary, ...options } of runs.with(-1, lastRun))
            await extendFile(path, glossary, options);
          await expectEqualToFirstRun(path, originalPath, lastRun.glossary, lastRun);
        },
      ),
      { seed: 1, numRuns: 15 },
    );
  });

  it("of a streamed table equals extending the original table", async () => {
    const table = createRandomTable([
      ...WORDS,
      ...Array.from({ length: MAX_FREQUENT_WORDS + 5 }, (_, row) => `№${row}`),
      "Tea",
    ]);
    const [path, originalPath] = [await createTableFile(table, "bin"), await createTableFile(table, "xv")];
    const glossary = [createEntry("奶茶", "网约车的司机。", "Tea")];
    await extendFile(path, [MILK_TEA, TAXI]);
    expect(await extendFile(path, glossary, { prune: true })).toMatchObject({
      added: [],
      changed: ["奶茶"],
      removed: ["网约车"],
    });
    await expectEqualToFirstRun(path, originalPath, glossary);
  });

  it("retains the rows of terms that left the glossary, until prune restores the original table", async () => {
    const path = await createTableFile();
    const originalRows = await readRows(path);
    const firstChanges = await extendFile(path, [TAXI, createEntry("绿茶", "一种茶。")], {
      replaceBeyond: 5,
    });
    expect(firstChanges).toMatchObject({ added: ["网约车"], replaced: ["绿茶"] });
    const firstRows = await readRows(path);
    expect(await extendFile(path, [MILK_TEA])).toMatchObject({
      added: ["奶茶"],
      retained: ["绿茶", "网约车"],
    });
    expect((await readRows(path)).filter(([word]) => word !== "奶茶")).toEqual(firstRows);
    await extendFile(path, [createEntry("茶", "饮料。")], { prune: true });
    expect(await readRows(path)).toEqual(originalRows);
  });

  it("follows a table through a conversion", async () => {
    const [path, convertedPath] = [await createTableFile(undefined, "xv"), createPath("bin")];
    await extendFile(path, [createEntry("Open RAN", "汽车。")]);
    {
      using output = await TableOutput.open(convertedPath);
      await output.write(await prepareConversion(output, path));
    }
    expect(await extendFile(convertedPath, [TAXI], { prune: true })).toMatchObject({ removed: ["Open RAN"] });
  });
});

describe("original rows stay unchanged", () => {
  it.each([
    ["missing", (path) => rmSync(`${path}.xinci`), []],
    [
      "truncated",
      (path) => writeFileSync(`${path}.xinci`, readFileSync(`${path}.xinci`).subarray(0, -9)),
      [/malformed/],
    ],
    [
      "stale",
      (path) => writeTable(path, createRandomTable([...WORDS, "奶茶", "网约车"], "retrained")),
      [/2 of the rows .* modified/],
    ],
  ])("if the record is %s", async (_, invalidateRecord, expectedWarnings) => {
    const path = await createTableFile();
    await extendFile(path, [MILK_TEA, TAXI]);
    await invalidateRecord(path);
    const rowsBefore = await readRows(path);
    const warnings = [];
    await extendFile(path, [createEntry("奶茶", "汽车。")], {
      prune: true,
      onWarning: (message) => warnings.push(message),
    });
    expect(await readRows(path)).toEqual(rowsBefore);
    expect(warnings).toEqual(expectedWarnings.map((pattern) => expect.stringMatching(pattern)));
  });

  it("if the record holds arbitrary JSON lines", async () => {
    const path = await createTableFile();
    const rowsBefore = await readRows(path);
    const value = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom(...WORDS));
    const line = fc.oneof(
      value,
      fc.record({ word: value, hash: value, original: value }, { requiredKeys: [] }),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(line, { maxLength: 3 }), async (lines) => {
        writeFileSync(
          `${path}.xinci`,
          [{ format: 1, command: "extend" }, ...lines].map((fields) => JSON.stringify(fields)).join("\n"),
        );
        await extendFile(path, [createEntry("茶", "饮料。")], { prune: true });
        expect(await readRows(path)).toEqual(rowsBefore);
      }),
      { seed: 1, numRuns: 10 },
    );
  });

  it.each([1, 2])("if the process dies after %i of its renames", async (renameCount) => {
    const [path, originalPath] = [await createTableFile(), await createTableFile()];
    await extendFile(path, [MILK_TEA, TAXI, createEntry("绿茶", "一种茶。")], { replaceBeyond: 5 });
    const glossary = [createEntry("奶茶", "汽车。"), createEntry("红茶", "一种茶。")];
    const crashedPath = createPath();

    vi.mocked(writeFilesAtomically).mockImplementationOnce(async (files) => {
      await writeFilesAtomically(files.slice(0, renameCount));
      for (const suffix of ["", ".xinci"]) copyFileSync(path + suffix, crashedPath + suffix);
    });
    await extendFile(path, glossary, { prune: true });
    await extendFile(crashedPath, glossary, { prune: true });
    await expectEqualToFirstRun(crashedPath, originalPath, glossary);
  });
});

describe("an existing output", () => {
  const protectedError = expect.objectContaining({ code: "OUTPUT_PROTECTED" });

  it("is replaced by embed if embed wrote it, with or without a record, but never by an empty table", async () => {
    const path = createPath();
    await embedToFile(path, [MILK_TEA, TAXI]);
    await embedToFile(path, [TAXI, createEntry("红茶", "一种茶。", "Black Tea")]);
    rmSync(`${path}.xinci`);
    await expect(embedToFile(path, [TAXI])).rejects.toEqual(protectedError);
    await embedToFile(path, [MILK_TEA, TAXI, createEntry("红茶", "汽车。", "Black Tea")]);
    await expect(embedToFile(path, [createEntry("xyzzy", "qwrtp")])).rejects.toEqual(protectedError);
    expect((await readTable(path)).words).toEqual(["奶茶", "网约车", "红茶", "Black_Tea"]);
  });

  it("is protected from embed if another table was copied over it, even one with the glossary's words", async () => {
    const path = createPath();
    await embedToFile(path, [MILK_TEA, TAXI]);
    await writeTable(path, createRandomTable(["奶茶", "网约车"]));
    await expect(embedToFile(path, [MILK_TEA, TAXI])).rejects.toEqual(protectedError);
  });

  it("is replaced by extend while it is an unmodified copy of a table that exists", async () => {
    const [vectors, path] = [await createTableFile(), createPath()];
    await extendFile(path, [MILK_TEA], { vectors });
    await writeTable(vectors, createRandomTable(WORDS, "retrained"));
    await extendFile(path, [TAXI], { vectors });
    expect((await readRows(path)).slice(0, -1)).toEqual(await readRows(vectors));

    rmSync(vectors);
    await expect(extendFile(path, [TAXI], { vectors: await createTableFile() })).rejects.toEqual(
      protectedError,
    );
  });

  it("is replaced by extend without a record if it has only the input's rows and the glossary's words", async () => {
    const [vectors, path] = [await createTableFile(), createPath()];
    await extendFile(path, [MILK_TEA, TAXI], { vectors });
    rmSync(`${path}.xinci`);
    await expect(extendFile(path, [TAXI], { vectors })).rejects.toThrow('such as "奶茶"');
    expect(await extendFile(path, [TAXI, MILK_TEA], { vectors })).toMatchObject({
      added: ["网约车", "奶茶"],
    });
  });

  it("is not touched if its record has a newer format", async () => {
    const path = await createTableFile();
    writeFileSync(`${path}.xinci`, '{"format":2}\n');
    await expect(extendFile(path, [TAXI], { force: true })).rejects.toMatchObject({
      code: "RECORD_FORMAT_NEWER",
    });
  });
});
