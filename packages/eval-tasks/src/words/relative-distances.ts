import { XinciError } from "@xinci/io";
import { computeMean } from "../metrics/statistics.ts";
import { computeCosine } from "./cosine.ts";

export interface RelativeDistances {
  /** The cosine distance of each pair of vectors in the group, divided by `between`. */
  matrix: number[][];
  /** The mean cosine distance within the group. */
  within: number;
  /** The mean cosine distance from the group to the background. */
  between: number;
  /** `within / between`: 0 for a group at one point, about 1 for a group of unrelated words. */
  ratio: number;
}

/**
 * Measures how closely related words cluster (the SEMTS-BERT paper's Figure 10). `background` is unrelated words
 * embedded in the same way: without them, a method that returns one constant vector would score best.
 */
export function relativeDistances(
  group: readonly Float32Array[],
  background: readonly Float32Array[],
): RelativeDistances {
  if (group.length < 2 || background.length === 0) {
    throw new XinciError(
      "TOO_FEW_VECTORS",
      `Relative distances need 2 vectors in the group and 1 in the background, but got ${group.length} and ${background.length}.`,
    );
  }
  const computeDistances = (others: readonly Float32Array[]) =>
    group.map((a) => others.map((b) => 1 - computeCosine(a, b)));
  const groupDistances = computeDistances(group);
  const within = computeMean(groupDistances.flatMap((row, index) => row.slice(0, index)));
  const between = computeMean(computeDistances(background).flat());
  return {
    matrix: groupDistances.map((row) => row.map((distance) => distance / between)),
    within,
    between,
    ratio: within / between,
  };
}
