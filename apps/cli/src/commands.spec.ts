import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import {
  createWorkspace,
  EXTEND_IN_PLACE,
  getFirstColumn,
  GLOSSARY,
  parseTable,
  TABLE,
} from "../test/run-xinci.ts";

const EXAMPLE_GLOSSARY = fileURLToPath(new URL("../../../docs/examples/glossary.tsv", import.meta.url));
/** The rows 茶 and 水, and the entry 红茶：茶. */
const GBK_TABLE = Buffer.from("\xb2\xe8 1 0\n\xcb\xae 0 1\n", "latin1");
const GBK_GLOSSARY = Buffer.from("\xba\xec\xb2\xe8\t\xb2\xe8\n", "latin1");

function computeCosine(first, second) {
  return (
    first.reduce((sum, value, axis) => sum + value * second[axis], 0) /
    Math.hypot(...first) /
    Math.hypot(...second)
  );
}

describe("embed", () => {
  it("prints the example glossary's neighbours in the built-in table", () => {
    const { stdout, stderr } = createWorkspace().runSuccessfully(`embed "${EXAMPLE_GLOSSARY}"`);
    expect(stderr).toBe("");
    expect(stdout).toMatch(/^(\S+\t(\S+ 0\.\d\d  ){4}\S+ 0\.\d\d\tconfidence 0\.\d\d\n){10}$/);
    expect(stdout).toMatch(/^網約車\t.*(出租|计程车|的士)/m);
  });

  it("writes the vectors and the report, and names the skipped word", () => {
    const { runSuccessfully, readFile } = createWorkspace({
      "terms.txt": `${GLOSSARY}xyzzy：qwrtp\n=绩效：司机\n`,
    });
    expect(
      runSuccessfully("embed terms.txt --vectors table.vec -o out.vec --report report.tsv"),
    ).toMatchObject({
      stdout: "",
      stderr: expect.stringContaining("left out xyzzy"),
    });
    expect(getFirstColumn(readFile("out.vec"))).toEqual(["3", "奶茶", "網約車", "=绩效"]);
    expect(getFirstColumn(readFile("report.tsv")).slice(0, 2)).toEqual(["\ufeffword", "xyzzy"]);
    expect(readFile("report.tsv")).toMatch(/^'=绩效\t0\.\d{3}\t(司机|汽车) .*\t網約車 \S+  奶茶 \S+$/m);
  });

  it("reads stdin, and prints JSON whose similarities follow from its vectors", () => {
    const { stdout } = createWorkspace().runSuccessfully(
      "embed - --vectors table.vec --json --explain -k 2",
      "cat terms.txt |",
    );
    const results = JSON.parse(stdout);
    expect(results.map(({ word }) => word)).toEqual(["奶茶", "網約車"]);
    for (const { vector, neighbours } of results) {
      const expected = Object.entries(parseTable(TABLE))
        .map(([word, row]) => ({ word, similarity: computeCosine(vector, row) }))
        .sort((a, b) => b.similarity - a.similarity)
        .slice(0, 2);
      expect(neighbours).toEqual(
        expected.map(({ word, similarity }) => ({ word, similarity: expect.closeTo(similarity, 5) })),
      );
    }
    expect(results[0].evidence).toContainEqual({
      kind: "definition",
      text: "饮料",
      weight: expect.any(Number),
    });
  });

  it("prints the evidence below each word with --explain", () => {
    const { stdout } = createWorkspace().runSuccessfully(
      "embed terms.txt --vectors table.vec --explain -k 1",
    );
    expect(stdout).toMatch(
      /^奶茶\t\S+ \S+\tconfidence \S+\n(\t.*\n)*\t *-?\d\.\d\d\tdefinition\t饮料\n(\t.*\n)*網約車\t/,
    );
  });

  it("reads a directory, and columns that the options select", () => {
    const { runXinci, runSuccessfully } = createWorkspace({
      "pages/tea.md": "# 奶茶\n\n加奶的茶，一种饮料。\n",
      "pages/taxi.md": "# 网约车\n\n司机接送的汽车。\n",
      "terms.csv": "甲,乙,丙\n加奶的茶，一种饮料。,A1,奶茶\n",
    });
    expect(getFirstColumn(runSuccessfully("embed pages --vectors table.vec").stdout).sort()).toEqual([
      "奶茶",
      "网约车",
    ]);
    expect(runXinci("embed terms.csv --vectors table.vec").stderr).toMatch(/甲.*乙.*丙.*--word-column/);
    const { stdout } = runSuccessfully(
      "embed terms.csv --vectors table.vec --word-column 丙 --definition-column 甲",
    );
    expect(getFirstColumn(stdout)).toEqual(["奶茶"]);
  });
});

describe("extend", () => {
  it("updates a table in place: adds, changes, retains and prunes", () => {
    const { runSuccessfully, readFile, writeFile, takeSnapshot } = createWorkspace({ "original.vec": TABLE });
    expect(runSuccessfully(EXTEND_IN_PLACE).stderr).toMatch(
      /2 added, .*\n {2}added: 奶茶, 網約車\n {2}crowding: 0\.17 /,
    );
    expect(readFile("table.vec").startsWith(TABLE.replace("5 3", "7 3"))).toBe(true);
    const filesAfterFirstRun = takeSnapshot();
    expect(runSuccessfully(EXTEND_IN_PLACE).stderr).toContain(
      "0 added, 0 replaced, 2 already there, 0 changed, 0 removed",
    );
    expect(takeSnapshot()).toEqual(filesAfterFirstRun);

    writeFile("terms.txt", "奶茶：司机的汽车。\n红茶：一种茶。\n");
    expect(JSON.parse(runSuccessfully(`${EXTEND_IN_PLACE} --json`).stdout)).toMatchObject({
      words: 8,
      added: ["红茶"],
      changed: ["奶茶"],
      removed: [],
      retained: ["網約車"],
    });
    expect(runSuccessfully(`${EXTEND_IN_PLACE} --prune`).stderr).toContain("1 removed\n  removed: 網約車\n");
    runSuccessfully("extend terms.txt --vectors original.vec -o expected.vec");
    expect(readFile("table.vec")).toBe(readFile("expected.vec"));
  });

  it("merges into a user dictionary", () => {
    const { runSuccessfully, readFile } = createWorkspace({ "dict.txt": "我的词 7 nz\n奶茶 900 food\n" });
    runSuccessfully(`${EXTEND_IN_PLACE} --user-dict dict.txt`);
    expect(readFile("dict.txt")).toMatch(/^我的词 7 nz\n奶茶 900 food\n網約車 \d+ n\n$/);
  });

  it("extends a table from a pipe", () => {
    const { runSuccessfully, readFile } = createWorkspace();
    runSuccessfully("extend terms.txt --vectors /dev/stdin -o out.vec", "cat table.vec |");
    expect(getFirstColumn(readFile("out.vec"))).toEqual([
      "7",
      ...getFirstColumn(TABLE).slice(1),
      "奶茶",
      "網約車",
    ]);
  });

  it("extends the built-in table without --vectors", () => {
    const { runSuccessfully, readFile } = createWorkspace({ "terms.txt": "云养猫：在网上看别人的猫。\n" });
    runSuccessfully("extend terms.txt --limit 3000 -o out.vec");
    expect(readFile("out.vec")).toMatch(/^3001 300\n[^]*\n云养猫 .*\n$/);
  });

  it("gives aliases their term's vector, which lookups find in any letter case", () => {
    const { runSuccessfully, readFile } = createWorkspace({
      "terms.txt": "奶茶（Milk Tea）\t加奶的茶，一种饮料。\n",
    });
    runSuccessfully(EXTEND_IN_PLACE);
    const rows = parseTable(readFile("table.vec"));
    expect(Object.keys(rows).slice(5)).toEqual(["奶茶", "Milk_Tea"]);
    expect(rows.Milk_Tea).toEqual(rows.奶茶);
    expect(runSuccessfully('similar "milk tea" --vectors table.vec -k 1').stdout).toBe("奶茶\t1.000\n");
  });
});

it("lists the words that are similar to a known word and to a defined word", () => {
  const { runSuccessfully } = createWorkspace();
  const { 汽车, 司机 } = parseTable(TABLE);
  expect(JSON.parse(runSuccessfully("similar 汽車 --vectors table.vec -k 1 --json").stdout)).toEqual([
    { word: "司机", similarity: expect.closeTo(computeCosine(汽车, 司机), 6) },
  ]);
  const { stdout } = runSuccessfully("similar 的士 --define 汽车 --define 司机 --vectors table.vec -k 2");
  expect(getFirstColumn(stdout).sort()).toEqual(["司机", "汽车"]);
});

it("evaluates the vector that embed infers from a table without the word, and ignores rows that extend wrote", () => {
  const { runSuccessfully, readFile } = createWorkspace({ "terms.txt": `${GLOSSARY}绿茶：一种茶。\n` });
  runSuccessfully("embed terms.txt --vectors table.vec --limit 4 -o inferred.vec");
  runSuccessfully(EXTEND_IN_PLACE);
  const { stdout, stderr } = runSuccessfully("eval terms.txt --vectors table.vec --json");
  expect(JSON.parse(stdout)).toMatchObject({
    words: 1,
    "overlap@10": 1,
    cosine: expect.closeTo(
      computeCosine(parseTable(readFile("inferred.vec")).绿茶, parseTable(TABLE).绿茶),
      2,
    ),
    leftOut: 0,
    notInTable: 2,
    // Each of the three terms has six neighbours, of which two are terms.
    crowding: expect.closeTo(2 / 6, 6),
    pairwiseExcess: 0,
    withRelative: { words: 1, "overlap@10": 1 },
  });
  expect(stderr).toContain("2 of the glossary's words are not in the table");
});

it("converts a table to another format and back, and describes it", () => {
  const { runSuccessfully, readFile } = createWorkspace();
  runSuccessfully("vectors convert table.vec table.xv.gz");
  runSuccessfully("vectors convert table.xv.gz back.vec");
  expect(readFile("back.vec")).toBe(TABLE);
  expect(JSON.parse(runSuccessfully("vectors info table.xv.gz --json --limit 4").stdout)).toEqual({
    words: 4,
    dimension: 3,
    format: "xv",
  });
});

it("names the encoding option of the file that cannot be decoded", () => {
  const { runXinci } = createWorkspace({ "gbk.vec": GBK_TABLE, "gbk.tsv": GBK_GLOSSARY });
  expect(runXinci("embed gbk.tsv --vectors gbk.vec").stderr).toMatch(/gbk\.tsv.* --encoding gbk/);
  expect(runXinci("embed gbk.tsv --vectors gbk.vec --encoding gbk").stderr).toMatch(
    /gbk\.vec.* --table-encoding gbk/,
  );
  expect(runXinci("embed terms.txt --vectors gbk.vec --encoding gbk").stderr).toContain("--table-encoding");
  expect(runXinci("vectors info gbk.vec").stderr).toContain(" --encoding gbk");
  expect(runXinci("embed gbk.tsv --vectors gbk.vec --encoding gbk --table-encoding gbk").stdout).toMatch(
    /^红茶\t茶 /,
  );
  expect(runXinci("similar 茶 --vectors gbk.vec --encoding gbk").stdout).toBe("水\t0.000\n");
});
