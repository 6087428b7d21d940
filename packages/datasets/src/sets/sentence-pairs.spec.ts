import { expect, test } from "vitest";
import { createDataDirectory, flattenSplits, generateLines, createZip } from "../../test/fixtures.ts";
import { loadBq, loadLcqmc, loadStsb, loadXnli } from "./sentence-pairs.ts";

test("BQ: a test pair is not trained on, even reversed", async () => {
  const members = {
    "bq/train.txt": "乙_!_甲_!_1\n丙_!_丁_!_0",
    "bq/dev.txt": "戊_!_己_!_1",
    "bq/test.txt": "甲_!_乙_!_1",
  };
  const loadFixture = (archive) => loadBq(createDataDirectory({ "eval/bq/bq.zip": archive }));
  expect(await loadFixture(createZip(members))).toEqual({
    train: [{ first: "丙", second: "丁", label: 0 }],
    dev: [{ first: "戊", second: "己", label: 1 }],
    test: [{ first: "甲", second: "乙", label: 1 }],
  });
  await expect(loadFixture(createZip({ "other.txt": "" }))).rejects.toThrow("lacks bq/train.txt");
  await expect(loadFixture(createZip(members).subarray(0, 50))).rejects.toThrow("damaged or truncated");
});

test("LCQMC: trains on dev, with a note, only where the training split is absent", async () => {
  const files = {
    "eval/lcqmc/dev.txt": generateLines(100, (index) => `问${index}\t答\t1`),
    "eval/lcqmc/test.txt": "甲\t乙\t0",
  };
  const partial = await loadLcqmc(createDataDirectory(files));
  expect(partial.note).toContain("absent");
  expect(partial.train.length).toBe(100 - partial.dev.length);
  expect(partial.train.length).toBeGreaterThan(75);

  const complete = await loadLcqmc(createDataDirectory({ ...files, "eval/lcqmc/train.txt": "丙\t丁\t1" }));
  expect([complete.train.length, complete.dev.length, complete.note]).toEqual([1, 100, undefined]);
});

test("STS-B: reads scores, and names the line of one out of range", async () => {
  const loadFixture = (test) =>
    loadStsb(
      createDataDirectory({
        "eval/stsb/sts-b-train.txt": "甲\t乙\t5",
        "eval/stsb/sts-b-dev.txt": "丙\t丁\t0",
        "eval/stsb/sts-b-test.txt": test,
      }),
    );
  expect(flattenSplits(await loadFixture("戊\t己\t2.5")).map(({ label }) => label)).toEqual([5, 0, 2.5]);
  await expect(loadFixture("\n戊\t己\t6")).rejects.toThrow(
    "sts-b-test.txt, line 2: expected two sentences and a score",
  );
});

test("XNLI: a premise's hypotheses are in one split", async () => {
  const createFile = (label) =>
    `text_a\ttext_b\tlabel\n${generateLines(100, (index) => `前提${index}\t${label}\t${label}`)}`;
  const splits = await loadXnli(
    createDataDirectory({
      "eval/xnli/dev.tsv": createFile("neutral"),
      "eval/xnli/test.tsv": createFile("entailment"),
    }),
  );
  expect(flattenSplits(splits)).toHaveLength(200);
  for (const split of Object.values(splits))
    expect(new Set(split.map(({ first }) => first)).size).toBe(split.length / 2);
});
