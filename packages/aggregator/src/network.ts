import { dense, applyMlp, type Network } from "@xinci/core";
import type { AggregatorSettings } from "./settings.ts";

export type AggregatorInput = "texts" | "mean";

/** Equations 12 and 13 of the CTE paper, and the MLP that follows them. */
export function createAggregatorNetwork(
  { kind, slots, filters, hidden, dropout = 0.3, residual = true }: AggregatorSettings,
  dimension: number,
): Network<AggregatorInput> {
  return {
    inputs: {
      texts: { type: "float", shape: ["words", slots, dimension] },
      mean: { type: "float", shape: ["words", dimension] },
    },
    forward(ops, { texts, mean }) {
      const parts = [ops.reshape(texts, [0, slots * dimension])];
      if (kind === "cnn") {
        const columns = ops.transpose(texts, [0, 2, 1]);
        const featureMaps = ops.relu(dense(ops, "filters", columns, { from: slots, to: filters })); // eq. 12
        parts.push(ops.reshape(ops.max(featureMaps, 2), [0, dimension])); // eq. 13
      }
      const from = (slots + parts.length - 1) * dimension;
      const features = ops.dropout(ops.concat(parts, 1), dropout);
      const output = applyMlp(ops, "mlp", features, { from, hidden, to: dimension, gain: residual ? 0 : 1 });
      return residual ? ops.add(mean, output) : output;
    },
  };
}
