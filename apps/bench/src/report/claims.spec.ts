import { expect, it } from "vitest";
import { evaluateClaim, listComparisons } from "./claims.ts";

const createRow = (label, score, blocks?) => ({
  label,
  values: { score },
  spread: { score: 0.5 },
  samples: blocks && { score: [blocks] },
});
const rows = [
  createRow("ours", 80, [60, 70, 90, 100]),
  createRow("much lower", 78),
  createRow("slightly lower", 79),
  createRow("higher", 82),
  createRow("missing", "not run"),
  createRow("lower on every item", 79.5, [59.5, 69.5, 89.5, 99.5]),
  createRow("lower on average", 75, [90, 40, 100, 70]),
];
const evaluateAgainst = (labels, direction?) =>
  evaluateClaim("Ours is best.", rows, listComparisons(["ours"], labels, ["score"], direction));

it.each([
  [["much lower"], "held"],
  [["slightly lower"], "tie"],
  [["much lower", "slightly lower"], "held in part"],
  [["much lower", "higher"], "mixed"],
  [["slightly lower", "higher"], "did not hold"],
  [["missing"], "not tested"],
  [["lower on every item"], "held"],
  [["lower on average"], "tie"],
])("evaluates a claim against %j as %s", (labels, verdict) => {
  expect(evaluateAgainst(labels).verdict).toBe(verdict);
});

it("reverses the comparison for a measure where lower is better", () => {
  expect(evaluateAgainst(["higher"], "lower").verdict).toBe("held");
  expect(evaluateAgainst(["lower on every item"], "lower").verdict).toBe("did not hold");
});

it("counts the comparisons, and reports the smallest lead and the largest loss", () => {
  expect(
    evaluateAgainst(["much lower", "lower on every item", "slightly lower", "higher", "missing"]).evidence,
  ).toBe(
    "2 ahead, 1 tied, 1 behind, 1 not run; 1 by paired bootstrap. " +
      "Smallest lead: ours against lower on every item, score, 0.5 (95% CI 0.5 to 0.5). " +
      "Largest loss: ours against higher, score, -2.",
  );
});

it("rejects a claim about a nonexistent row", () => {
  expect(() => evaluateAgainst(["mistyped"])).toThrow(/the row "mistyped", which its table does not have/);
});
