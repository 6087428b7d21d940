import { expect, it } from "vitest";
import { formatComparison } from "./format-comparison.ts";

it("computes the ratio against the peer's fastest mode", () => {
  const comparison = {
    job: "search",
    seconds: 0.5,
    peerSeconds: { loop: 2, batched: 0.3 },
    goal: 2,
    note: "exact",
  };
  expect(formatComparison(comparison)).toBe(
    "| search | 500 ms | batched: 300 ms | 0.6× | 2×, missed | exact; loop: 2 s |",
  );
});
