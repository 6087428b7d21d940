import { join } from "node:path";
import { KeptScores } from "@xinci/cell-runner";
import { describe, expect, it } from "vitest";
import { buildReport, findFallbacks, listCells } from "./benchmark.ts";
import { CONFIGURATIONS } from "./configurations.ts";
import { EXPERIMENTS } from "./experiments/index.ts";
import * as reportedScores from "./experiments/reported-scores.ts";
import { jobs } from "./jobs/index.ts";
import { Plan } from "./plan.ts";
import { REPOSITORY_ROOT } from "./repository-root.ts";

const ids = Object.keys(EXPERIMENTS);
const addDependencies = (cells) => cells.flatMap((cell) => [cell, ...addDependencies(cell.needs)]);
const smokePlan = await Plan.create(CONFIGURATIONS.smoke);

describe.each(Object.entries(CONFIGURATIONS))(
  "the %s configuration",
  { timeout: 60_000 },
  (_, configuration) => {
    it("has a job for each cell, and one cell for each label", async () => {
      const cells = addDependencies(listCells(await Plan.create(configuration), ids));
      const jobNames = new Set(jobs.map(({ name }) => name));
      expect(new Set(cells.map(({ task }) => task.job)).difference(jobNames)).toEqual(new Set());
      expect(new Set(cells.map(({ label, key }) => label + key)).size).toBe(
        new Set(cells.map(({ label }) => label)).size,
      );
    });
  },
);

describe("the benchmark", { timeout: 60_000 }, () => {
  it("finds a cached score for every cell of the papers' experiments", async () => {
    const plan = await Plan.create(CONFIGURATIONS.default);
    const cache = await KeptScores.open(join(REPOSITORY_ROOT, "docs", "results", "cells-default.jsonl"));
    const fallbacks = findFallbacks(plan, ids, (cell) => cache.findRecord(cell) !== undefined);
    const uncachedLabels = listCells(plan, ids, /^(heldout|cte|semts)/)
      .filter((cell) => !cache.findRecord(cell) && !fallbacks.has(cell.label))
      .map(({ label }) => label);
    expect(uncachedLabels).toEqual([]);
  });

  it("changes the keys of only a method's cells when its version is incremented", () => {
    const previousKeys = new Set(listCells(smokePlan, ids).map(({ key }) => key));
    const cells = listCells(smokePlan.overrideMethodVersion("mimic17", 2), ids);
    const changedCells = cells.filter(({ key }) => !previousKeys.has(key));
    expect(changedCells.length).toBeGreaterThan(0);
    expect(changedCells).toEqual(cells.filter(({ label }) => label.includes("MIMIC17")));
  });

  it("reports the cached score of an earlier method version, with a note, until the current one has run", () => {
    const plan = smokePlan.overrideMethodVersion("mimic17", 3);
    const [[earlierCell], [currentCell]] = [smokePlan, plan].map((version) =>
      listCells(version, ["heldout"], /MIMIC17/),
    );
    const buildResult = (scoresByKey) => {
      const getOutcome = ({ key }) => {
        const scores = [scoresByKey[key]];
        return key in scoresByKey
          ? { status: "done", result: { overlap: scores, mrr: scores, cosine: scores } }
          : { status: "pending" };
      };
      const fallbacks = findFallbacks(plan, ["heldout"], ({ key }) => key in scoresByKey);
      const [{ rows, notes }] = buildReport(plan, ["heldout"], getOutcome, fallbacks).results;
      return [rows.find(({ label }) => label === "MIMIC17").values.MRR, notes.at(-1)];
    };
    const versionNote = /mimic17 method .* version 1\. The current version, 3,/;
    expect(buildResult({ [earlierCell.key]: 0.1 })).toEqual([0.1, expect.stringMatching(versionNote)]);
    expect(buildResult({ [earlierCell.key]: 0.1, [currentCell.key]: 0.2 })).toEqual([
      0.2,
      expect.not.stringMatching(versionNote),
    ]);
  });

  it("selects cells by experiment id and label", () => {
    expect(
      listCells(smokePlan, ids, /^quality-(dev|test):.*definition mean/).map(({ label }) => label),
    ).toEqual(["dev words, definition mean", "test words, definition mean"]);
  });

  it("shows a failed cell as failed, with its cause, in every table", () => {
    const { results } = buildReport(smokePlan, ids, () => ({ status: "failed", error: "out of memory" }));
    for (const { rows, failures, claims } of results) {
      expect(rows.flatMap(({ values }) => Object.values(values))).toContain("failed");
      expect(failures[0]).toMatch(/: out of memory$/);
      expect(claims.filter(({ verdict }) => verdict !== "not tested")).toEqual([]);
    }
  });

  it("has a row for every score that the papers report", () => {
    const { results } = buildReport(smokePlan, ids, () => ({ status: "pending" }));
    for (const [name, scores] of Object.entries(reportedScores)) {
      const { rows } = results.find(({ id }) => id === name.toLowerCase().replaceAll("_", "-"));
      expect(
        rows
          .filter((row) => row.quoted)
          .map(({ label }) => label)
          .sort(),
      ).toEqual(Object.keys(scores).sort());
    }
  });
});
