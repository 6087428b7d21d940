import { once } from "node:events";
import { cpSync, readFileSync, truncateSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { MODEL_PATH } from "@xinci/model-zh";
import { describe, expect, it } from "vitest";
import { createWorkspace, expectRejection, EXTEND_IN_PLACE, TABLE, waitForExit } from "../test/run-xinci.ts";

/** Node.js 26 reserves 570 MB at start, and more for each thread. This cap detects large allocations that are never touched. */
const MAX_DATA_KIB = 3_000_000;
/** Each gzip bomb decompresses to 1,024,000 KiB. */
const MAX_RESIDENT_KIB = 500_000;
const PEAK_MEMORY_REPORTER = new URL("../test/report-peak-memory.js", import.meta.url).href;

function createGzipBomb(prefix, filler) {
  const member = gzipSync(Buffer.alloc(2 ** 22, filler));
  return Buffer.concat([gzipSync(prefix), ...Array.from({ length: 250 }, () => member)]);
}

function createLongTable(rowCount) {
  const lines = Array.from(
    { length: rowCount },
    (_, row) => `№${row} ${Math.sin(row).toFixed(6)} 0.5 ${row}\n`,
  );
  return TABLE.replace("5 3\n", "") + lines.join("");
}

describe("within a memory limit, prints one message and changes no file for", () => {
  it.each([
    ["a header of a billion rows", "table.vec", () => "1000000000 300\n", /1000000000 .*limit.*--limit/],
    [
      "a header that overstates the row count",
      "table.vec",
      () => "15000000 300\n茶" + `${" 1".repeat(300)}\n`,
      /15000000 .* 1 .*--limit 1/,
    ],
    ["too many dimensions", "table.vec", () => "1 1000000000\n", /1000000000.* 16384/],
    ["a gzip bomb as the table", "table.vec", () => createGzipBomb(TABLE.slice(4), "1"), /line 6.* limit/],
    ["a gzip bomb as the glossary", "terms.gz", () => createGzipBomb("茶：", "a"), /128 MB/],
    ["too long a word", "terms.txt", () => `${"茶".repeat(201)}\t饮料\n`, /201 characters.* 200/],
    [
      "too long a definition",
      "terms.txt",
      () => `奶茶\t${"茶".repeat(20_001)}\n`,
      /20001 characters.* 20000/,
    ],
  ])("%s", (_, name, createContent, message) => {
    const args = name === "terms.gz" ? EXTEND_IN_PLACE.replace("terms.txt", name) : EXTEND_IN_PLACE;
    const measurement = createWorkspace();
    const shellPrefix = `ulimit -d ${MAX_DATA_KIB}; PEAK_MEMORY_FILE="${measurement.cwd}/peak" NODE_OPTIONS=--import=${PEAK_MEMORY_REPORTER}`;
    expectRejection(createWorkspace({ [name]: createContent() }), args, message, shellPrefix);
    expect(Number.parseInt(measurement.readFile("peak"))).toBeLessThan(MAX_RESIDENT_KIB);
  });
});

it.each([
  ["embed terms.txt -o out.pdf", /extension selects the format/],
  [`${EXTEND_IN_PLACE} --user-dict absent/dict.txt`, /absent does not exist/],
  ["similar 云养猫 --vectors table.vec", /no vector for 云养猫.* --define/],
])("rejects %s", (args, message) => expectRejection(createWorkspace(), args, message));

it("rejects a truncated model, and a model of a newer format", () => {
  const [modelDirectory, workspace] = [join(createWorkspace().cwd, "model"), createWorkspace()];
  const args = `${EXTEND_IN_PLACE} --model "${modelDirectory}"`;
  cpSync(MODEL_PATH, modelDirectory, { recursive: true });
  const manifest = JSON.parse(readFileSync(join(modelDirectory, "manifest.json"), "utf8"));
  for (const file of Object.keys(manifest.files)) truncateSync(join(modelDirectory, file), 10);
  expectRejection(workspace, args, /Copy the model (folder|directory) again/);
  writeFileSync(join(modelDirectory, "manifest.json"), JSON.stringify({ ...manifest, format: 99 }));
  expectRejection(workspace, args, /format 99.*Upgrade/);
});

it("changes no output if one of them exceeds the disk space", () => {
  const workspace = createWorkspace({ "table.vec": createLongTable(2000), "report.tsv": "previous report" });
  expectRejection(
    workspace,
    `${EXTEND_IN_PLACE} --report report.tsv`,
    /Cannot write table\.vec: /,
    "trap '' XFSZ; ulimit -f 8;",
  );
});

it("changes no file on SIGINT during the write", async () => {
  const { cwd, takeSnapshot, startXinci } = createWorkspace({ "table.vec": createLongTable(300_000) });
  const filesBefore = takeSnapshot();
  const watcher = watch(cwd);
  const child = startXinci(EXTEND_IN_PLACE);
  while (!(await once(watcher, "change"))[1].startsWith(".xinci-tmp"));
  watcher.close();
  child.kill("SIGINT");
  expect((await waitForExit(child)).status).toBe(130);
  const filesAfter = takeSnapshot();
  expect(Object.keys(filesAfter)).toEqual(Object.keys(filesBefore));
  // A failed toBe would print both tables.
  expect(filesAfter["table.vec"] === filesBefore["table.vec"]).toBe(true);
});

it("exits without a message when stdout is closed", () => {
  const { stdout, stderr } = createWorkspace({ "table.vec": createLongTable(20_000) }).runXinci(
    "similar 茶 --vectors table.vec -k 20000 | head -1",
  );
  expect([stdout, stderr]).toEqual([expect.stringMatching(/^\S+\t0\.\d+\n$/), ""]);
});
