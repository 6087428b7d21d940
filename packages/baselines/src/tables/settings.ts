import { availableParallelism } from "node:os";
import { XinciError } from "@xinci/io";
import { MAX_DIMENSION } from "@xinci/vectors";
import { z } from "zod";
import { ALGORITHM_CONFIGS, type Algorithm } from "./algorithms.ts";
import { MAX_NEGATIVES, MAX_THREADS, MAX_WINDOW } from "./limits.ts";

export interface TableSettings {
  dimension: number;
  /** The maximum distance of a context word. sent2vec uses the entire sentence. */
  window: number;
  /** Rarer words are dropped. Default: 5, or 1 in a corpus of under 10,000 tokens. */
  minCount?: number;
  negatives: number;
  /** The subsampling threshold, as a fraction of the corpus; 0 disables subsampling. */
  sample: number;
  /** The initial learning rate. */
  rate: number;
  epochs: number;
  /** Stop after this many batches, if the epochs have not ended first. */
  maxSteps?: number;
  threads: number;
  /** With one thread, the same seed gives the same table. */
  seed: number;
}

function createIntegerSchema(minimum: number, maximum?: number) {
  const error = `an integer from ${minimum} ${maximum ? `to ${maximum}` : "up"}`;
  return z
    .int({ error })
    .min(minimum)
    .max(maximum ?? Number.MAX_SAFE_INTEGER);
}

const SCHEMA = z.object({
  dimension: createIntegerSchema(1, MAX_DIMENSION),
  window: createIntegerSchema(1, MAX_WINDOW),
  minCount: createIntegerSchema(1).optional(),
  negatives: createIntegerSchema(1, MAX_NEGATIVES),
  sample: z.number({ error: "a number from 0 to 1" }).min(0).max(1),
  rate: z.number({ error: "a number above 0, up to 1" }).positive().max(1),
  epochs: createIntegerSchema(1),
  maxSteps: createIntegerSchema(1).optional(),
  threads: createIntegerSchema(1, MAX_THREADS),
  seed: createIntegerSchema(0),
});

export function getDefaultSettings(algorithm: Algorithm): TableSettings {
  return {
    dimension: 100,
    window: 5,
    negatives: 5,
    sample: 1e-4,
    epochs: 5,
    threads: Math.min(availableParallelism(), MAX_THREADS),
    seed: 1,
    ...ALGORITHM_CONFIGS[algorithm].defaults,
  };
}

export function resolveSettings(algorithm: Algorithm, overrides: Partial<TableSettings>): TableSettings {
  if (!Object.hasOwn(ALGORITHM_CONFIGS, algorithm)) {
    throw new XinciError(
      "TABLE_SETTING_INVALID",
      `There is no algorithm "${algorithm}". Use one of ${Object.keys(ALGORITHM_CONFIGS).join(", ")}.`,
      { details: { setting: "algorithm" } },
    );
  }
  const defined = Object.entries(overrides).filter(([, value]) => value !== undefined);
  const settings = { ...getDefaultSettings(algorithm), ...Object.fromEntries(defined) };
  const { data, error } = SCHEMA.safeParse(settings, { reportInput: true });
  if (data) return data;
  const [{ path, input, message }] = error.issues;
  throw new XinciError(
    "TABLE_SETTING_INVALID",
    `The setting ${path.join()} is ${String(input)}, but must be ${message}.`,
    { details: { setting: path.join() } },
  );
}
