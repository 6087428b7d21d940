import { expect, it } from "vitest";
import { createWorkspace, expectRejection, getFirstColumn, parseTable } from "../../test/run-xinci.ts";

const DISCOVER = "discover --corpus corpus.txt --vectors table.vec";
const SUBJECTS = ["我们", "学生", "大家", "朋友", "老师", "孩子"];
const VERBS = ["喜欢", "购买", "推荐", "介绍"];
const ENDINGS = ["和饮料", "与绿茶", "这种茶", "等饮料", ""];
const CORPUS = SUBJECTS.flatMap((subject) =>
  VERBS.flatMap((verb) => ENDINGS.map((ending) => `${subject}${verb}可乐${ending}。\n`)),
).join("");

it("lists a word that the table lacks, which --corpus then embeds without a definition", () => {
  const { runSuccessfully, readFile } = createWorkspace({ "corpus.txt": CORPUS });
  const words = getFirstColumn(runSuccessfully(DISCOVER).stdout);
  expect(words).toContain("可乐");
  expect(words).not.toContain("饮料");

  runSuccessfully(`${DISCOVER} -o new.csv`);
  runSuccessfully("extend new.csv --corpus corpus.txt --vectors table.vec -o out.vec");
  // The first axis of the table is that of the drinks.
  const [drinkValue, vehicleValue] = parseTable(readFile("out.vec")).可乐;
  expect(drinkValue).toBeGreaterThan(2 * vehicleValue);
});

it("embeds a plain word list only with --corpus", () => {
  const workspace = createWorkspace({ "corpus.txt": CORPUS, "words.txt": "可乐\n" });
  expectRejection(workspace, "embed words.txt --vectors table.vec", /--corpus/);
  for (const args of ["embed words.txt", "similar 可乐"])
    expect(workspace.runSuccessfully(`${args} -k 1 --vectors table.vec --corpus corpus.txt`).stdout).toMatch(
      /饮料|茶/,
    );
});

it("replaces its earlier output, unless a definition has been added", () => {
  const workspace = createWorkspace({ "corpus.txt": CORPUS });
  for (let run = 0; run < 2; run++) workspace.runSuccessfully(`${DISCOVER} -o new.jsonl`);
  workspace.writeFile(
    "new.jsonl",
    workspace.readFile("new.jsonl").replace('"definitions":[]', '"definitions":["一种饮料。"]'),
  );
  expectRejection(workspace, `${DISCOVER} -o new.jsonl`, /has definitions.* --force/);
  expectRejection(workspace, `${DISCOVER} -o corpus.txt --force`, /also a corpus file/);
});
