// Prints one table from the coverage summaries that `npm run test:coverage` writes in each package.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { listWorkspaces } from "./packaging/workspaces.js";

const METRICS = ["lines", "branches", "functions"];

/** @typedef {Record<string, { covered: number, total: number }>} Summary */

/** @type {[name: string, summary: Summary][]} */
const summaries = listWorkspaces(".").flatMap(({ name, directory }) => {
  const path = join(directory, "coverage/coverage-summary.json");
  return existsSync(path) ? [[name, JSON.parse(readFileSync(path, "utf8")).total]] : [];
});
if (summaries.length === 0) throw new Error("No package has a coverage summary. Run: npm run test:coverage");

/** @param {Summary[]} group */
function computePercentages(group) {
  return Object.fromEntries(
    METRICS.map((metric) => {
      const coveredCount = group.reduce((sum, summary) => sum + summary[metric].covered, 0);
      const totalCount = group.reduce((sum, summary) => sum + summary[metric].total, 0);
      return [`${metric} %`, totalCount === 0 ? 100 : Math.floor((1000 * coveredCount) / totalCount) / 10];
    }),
  );
}

console.table({
  ...Object.fromEntries(summaries.map(([name, summary]) => [name, computePercentages([summary])])),
  total: computePercentages(summaries.map(([, summary]) => summary)),
});
