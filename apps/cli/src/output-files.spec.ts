import { chmodSync, chownSync, linkSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import {
  createWorkspace,
  expectRejection,
  EXTEND_IN_PLACE,
  getFirstColumn,
  TABLE,
  waitForExit,
} from "../test/run-xinci.ts";

const EMBED = "embed terms.txt --vectors table.vec";
const EXTEND = "extend terms.txt --vectors table.vec";

describe("rejects an output that is also another file", () => {
  it.each([
    [`${EMBED} -o table.vec --force`, /also the table/],
    [`${EMBED} -o hard-link.vec`, /also the table/],
    [`${EMBED} --report link/terms.txt`, /also the glossary/],
    ["embed - -o terms.txt < terms.txt", /also the glossary/],
    ["embed pages --report link/pages/terms.tsv", /inside the directory .* the glossary/],
    [`${EMBED} --corpus corpus.txt -o corpus.txt`, /also a corpus file/],
    [`${EXTEND} -o out.txt --user-dict link/out.txt`, /also the output/],
    [`${EXTEND} -o out.txt --report dangling.tsv`, /also the output/],
    [`${EXTEND} -o out.vec --user-dict out.txt --report dangling.tsv`, /also the user dictionary/],
    [`${EXTEND} -o out.vec --user-dict table.vec.xinci`, /record/],
  ])("%s", (args, message) => {
    const workspace = createWorkspace({ "corpus.txt": "奶茶是饮料。\n", "pages/terms.tsv": "奶茶\t饮料\n" });
    symlinkSync(".", join(workspace.cwd, "link"));
    symlinkSync("out.txt", join(workspace.cwd, "dangling.tsv"));
    linkSync(join(workspace.cwd, "table.vec"), join(workspace.cwd, "hard-link.vec"));
    expectRejection(workspace, args, message);
  });
});

describe("requires --force to replace a table", () => {
  it.each([
    `${EMBED} -o other.txt`,
    `${EMBED} --report other.txt`,
    `${EXTEND} -o other.txt`,
    `${EXTEND_IN_PLACE} --limit 4`,
    "extend terms.txt --vectors <(cat table.vec) --limit 4 -o table.vec",
    "extend terms.txt --vectors <(tail -n 4 table.vec) -o table.vec",
    "extend terms.txt --limit 100 -o table.vec",
    "vectors convert <(cat table.vec) table.vec --limit 4",
    "vectors convert table.vec model.safetensors",
  ])("%s", (args) => {
    const files = { "other.txt": TABLE.replace("0.3 0\n", "0.4 0\n"), "model.safetensors": "weights" };
    expectRejection(createWorkspace(files), args, /^error: Cannot replace .* --force/);
  });

  it("replaces it with --force, and replaces its own output after the glossary changed", () => {
    const { runSuccessfully, readFile, writeFile } = createWorkspace({ "other.vec": TABLE });
    runSuccessfully(`${EMBED} -o other.vec --force`);
    expect(getFirstColumn(readFile("other.vec"))).toEqual(["2", "奶茶", "網約車"]);
    writeFile("terms.txt", "红茶：一种茶。\n");
    runSuccessfully(`${EMBED} -o other.vec`);
    expect(getFirstColumn(readFile("other.vec"))).toEqual(["1", "红茶"]);
  });
});

it("keeps the terms of concurrent runs on one table and one user dictionary", async () => {
  const words = ["奶茶", "红茶", "花茶"];
  const { startXinci, readFile } = createWorkspace(
    Object.fromEntries(words.map((word) => [`${word}.txt`, `${word}：一种茶。\n`])),
  );
  const results = await Promise.all(
    words.map((word) =>
      waitForExit(startXinci(`extend ${word}.txt --vectors table.vec -o table.vec --user-dict dict.txt`)),
    ),
  );
  expect(results.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(getFirstColumn(readFile("table.vec")).slice(6).sort()).toEqual(words.toSorted());
  expect(getFirstColumn(readFile("dict.txt")).sort()).toEqual(words.toSorted());
});

it("keeps the mode and owner of each replaced file, and gives the record the table's mode", () => {
  const { cwd, runSuccessfully } = createWorkspace({ "dict.txt": "", "report.tsv": "" });
  const paths = ["table.vec", "dict.txt", "report.tsv"].map((name) => join(cwd, name));
  for (const path of paths) {
    chmodSync(path, 0o640);
    if (process.getuid() === 0) chownSync(path, 1234, 5678);
  }
  const getOwnership = () =>
    paths.map((path) => statSync(path)).map(({ mode, uid, gid }) => [mode, uid, gid]);
  const ownershipBefore = getOwnership();
  runSuccessfully(`${EXTEND_IN_PLACE} --user-dict dict.txt --report report.tsv`);
  expect(getOwnership()).toEqual(ownershipBefore);
  expect(statSync(join(cwd, "table.vec.xinci")).mode).toBe(ownershipBefore[0][0]);
});

it("creates only its outputs in the working, home, cache and temporary directories", () => {
  const { cwd, runSuccessfully, takeSnapshot } = createWorkspace();
  for (const name of ["home", "tmp"]) mkdirSync(join(cwd, name));
  const environment = 'env -i HOME="$PWD/home" TMPDIR="$PWD/tmp"';
  runSuccessfully(`${EXTEND} -o out.vec --user-dict dict.txt --report report.tsv`, environment);
  expect(Object.keys(takeSnapshot()).sort()).toEqual([
    "dict.txt",
    "home",
    "out.vec",
    "out.vec.xinci",
    "report.tsv",
    "table.vec",
    "terms.txt",
    "tmp",
  ]);
});
