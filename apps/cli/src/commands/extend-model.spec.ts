import { join } from "node:path";
import { writeTinyBert } from "@xinci/bert";
import { expect, it } from "vitest";
import { createWorkspace, expectRejection, getFirstColumn } from "../../test/run-xinci.ts";

const TERMS = "奶茶：加奶的茶。\n";

async function createModelWorkspace() {
  const workspace = createWorkspace({
    "terms.txt": TERMS,
    "known.txt": "茶：加奶。\n",
    "notes/a.txt": "notes",
  });
  await writeTinyBert(join(workspace.cwd, "model"), { texts: [TERMS] });
  return workspace;
}

it("adds a token to a model, which the other commands then read as a table", async () => {
  const { runSuccessfully, readFile } = await createModelWorkspace();
  const countWords = (source) => JSON.parse(runSuccessfully(`vectors info ${source} --json`).stdout).words;
  expect(runSuccessfully("extend terms.txt --vectors model -o extended").stderr).toContain("1 added");
  expect(countWords("extended")).toBe(countWords("model") + 1);

  runSuccessfully("vectors convert extended tokens.vec");
  expect(getFirstColumn(readFile("tokens.vec"))).toContain("奶茶");
  expect(runSuccessfully("similar 奶茶 --vectors extended").stdout).toBe(
    runSuccessfully("similar 奶茶 --vectors tokens.vec").stdout,
  );
  expect(JSON.parse(runSuccessfully("eval known.txt --vectors model --json").stdout)).toMatchObject({
    words: 1,
    leftOut: 0,
  });
});

it.each([
  ["extend terms.txt --vectors model -o extended --prune", /--prune applies only to a table/],
  ["extend terms.txt --vectors model -o notes", /--force/],
  ["vectors convert model model/model.safetensors --force", /inside the directory/],
  ["similar 茶 --vectors absent/table.vec", /no such file/],
])("rejects %s", async (args, message) => expectRejection(await createModelWorkspace(), args, message));
