import { Random } from "@xinci/core";
import { describe, expect, it } from "vitest";
import { computePairedInterval } from "./bootstrap.ts";
import { computeAccuracyBlocks, estimateMean, estimateStatistic } from "./jackknife.ts";
import { computeMean, computeStandardDeviation } from "./numbers.ts";

const sampleNormal = (random, length) => Array.from({ length }, () => random.nextNormal());

describe("estimateStatistic", () => {
  it("returns the block means for a mean", () => {
    const values = Array.from({ length: 40 }, (_, index) => index);
    expect(estimateMean(values)).toEqual({ value: 19.5, blocks: values.slice(10, 30) });
  });

  it("removes the bias of the plug-in variance, as the jackknife must", () => {
    const computeVariance = (values) =>
      computeMean(values.map((value) => value ** 2)) - computeMean(values) ** 2;
    const { value, blocks } = estimateStatistic([1, 2, 3, 10], computeVariance);
    expect(value).toBe(12.5);
    expect(computeMean(blocks)).toBeCloseTo(50 / 3, 2);
  });

  it("computes accuracy blocks in percent", () => {
    expect(computeAccuracyBlocks([{ label: "a" }, { label: "b" }, { label: "a" }], ["a", "a", "a"])).toEqual([
      100, 0, 100,
    ]);
  });

  it("has no blocks for one item, and no estimate for none", () => {
    expect([estimateMean([3]), estimateMean([])]).toEqual([{ value: 3, blocks: [] }, undefined]);
  });
});

describe("computePairedInterval", () => {
  it("matches the normal interval of the differences, whatever the variance between items", () => {
    const random = new Random("test");
    const difficulties = sampleNormal(random, 400).map((value) => 100 * value);
    const differences = sampleNormal(random, 400);
    const [low, high] = computePairedInterval(
      [difficulties.map((difficulty, item) => difficulty + differences[item])],
      [difficulties],
    );
    const margin = (1.96 * computeStandardDeviation(differences)) / 20;
    expect(low).toBeCloseTo(computeMean(differences) - margin, 1.7);
    expect(high).toBeCloseTo(computeMean(differences) + margin, 1.7);
  });

  it("includes the variance between seeds", () => {
    const createMatrix = (seedMeans) => seedMeans.map((mean) => Array(20).fill(mean));
    expect(computePairedInterval(createMatrix([-1, 2, 5]), createMatrix([0, 0, 0]))).toEqual([-1, 5]);
  });

  it("rejects unpaired samples and a single item", () => {
    expect(computePairedInterval([[1, 2, 3]], [[1, 2]])).toBeUndefined();
    expect(computePairedInterval([[1], [2]], [[3], [4]])).toBeUndefined();
  });
});
