import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it } from "vitest";

const MAIN_MODULE = join(import.meta.dirname, "..", "dist", "main.js");

function runSmokeBenchmark(args) {
  using directory = mkdtempDisposableSync(join(tmpdir(), "bench-"));
  execFileSync(
    process.execPath,
    [
      MAIN_MODULE,
      "all",
      ...args,
      "--size",
      "smoke",
      "--processes",
      "1",
      "--out",
      directory.path,
      "--folder",
      directory.path,
    ],
    { env: { ...process.env, XINCI_METHODS: "@xinci/toy-method" }, stdio: "pipe" },
  );
  return JSON.parse(readFileSync(join(directory.path, "results.json"), "utf8"));
}

it(
  "trains and scores a method that only XINCI_METHODS registers, and runs only the selected rows",
  { timeout: 120_000 },
  () => {
    const results = runSmokeBenchmark([
      "quality-test",
      "quality-semantics",
      "heldout",
      "--only",
      ", (toy|definition mean)$",
    ]);
    for (const { rows } of results) {
      const scoredRows = rows.filter(({ values }) =>
        Object.values(values).some((value) => value !== "not run"),
      );
      expect(scoredRows.map(({ label }) => label)).toEqual(["definition mean", "toy"]);
    }
    const getValues = (rowLabel) =>
      results.map(({ rows }) => rows.find(({ label }) => label === rowLabel).values);
    expect(getValues("toy")[0].cosine).toBeGreaterThan(0.3);
    // The definition mean has no weights, so two tables' independent jobs must agree on its scores.
    const [quality, , heldOut] = getValues("definition mean");
    for (const measure of ["overlap@10", "MRR", "cosine"])
      expect(quality[measure]).toBeCloseTo(heldOut[measure], 3);
  },
);

it("rejects an --only pattern that matches no cell", { timeout: 60_000 }, () => {
  expect(() => runSmokeBenchmark(["heldout", "--only", "mistyped"])).toThrow(
    /--only mistyped matches no cell/,
  );
});
