import { z } from "zod";

export const NETWORK = "aggregator";
export const AGGREGATOR_KINDS = ["cnn", "no-cnn", "linear"] as const;

const positiveInteger = z.int().positive();

export const aggregatorSchema = z.object({
  /** "cnn" is the paper's, "no-cnn" its ablation, and "linear" the mean of the texts' vectors (l-CTE). */
  kind: z.enum(AGGREGATOR_KINDS),
  /** K, the number of rows of the matrix M. */
  slots: positiveInteger,
  /** L, the number of convolution filters. */
  filters: positiveInteger,
  hidden: positiveInteger,
  /** The dropout rate of the MLP's input; 0.3 by default. */
  dropout: z.number().min(0).lt(1).optional(),
  /** Whether the MLP's output is added to the mean of the texts' vectors; true by default, false in the paper. */
  residual: z.boolean().optional(),
});

export type AggregatorSettings = z.infer<typeof aggregatorSchema>;

export const DEFAULT_AGGREGATOR: AggregatorSettings = { kind: "cnn", slots: 5, filters: 16, hidden: 256 };
