import { expect, test } from "vitest";
import { createDataDirectory } from "../../test/fixtures.ts";
import { loadTreebank } from "./treebank.ts";

const formatRow = (id, form, features, head, relation) =>
  [id, form, "_", "X", "_", features, head, relation, "_", "_"].join("\t");

test("reads sentences in simplified script, without comments or multiword rows", async () => {
  const train = [
    "# text",
    formatRow("1-2", "他們來", "_", "_", "_"),
    formatRow(1, "他們", "Number=Plur|Person=3", 2, "nsubj"),
    formatRow(2, "來", "_", 0, "root"),
    "",
    formatRow(1, "著名", "_", 0, "root"),
  ];
  const splits = await loadTreebank(
    createDataDirectory({
      "eval/ud-gsd/zh-ud-train.conllu": train.join("\n"),
      "eval/ud-gsd/zh-ud-dev.conllu": formatRow(1, "好", "_", 0, "root"),
      "eval/ud-gsd/zh-ud-test.conllu": train.at(-1),
    }),
  );
  expect(splits.train).toEqual([
    [
      {
        form: "他们",
        original: "他們",
        pos: "X",
        features: ["Number=Plur", "Person=3"],
        head: 1,
        relation: "nsubj",
      },
      { form: "来", original: "來", pos: "X", features: [], head: -1, relation: "root" },
    ],
  ]);
  expect(splits.test[0][0].form).toBe("著名");
});
