import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import type { Result } from "./result.ts";

/** One row of the output of tools/peers/hf_benchmark.py. */
interface ModelScore {
  model: string;
  measure: string;
  method: string;
  value: number;
  tokenCount: number;
  contextCount: number;
}

/** Tabulates the scores of hf_benchmark.py, which runs in Python and is therefore not a cell. Returns undefined if `path` does not exist. */
export async function readModelScores(path: string): Promise<Result | undefined> {
  if (!existsSync(path)) return undefined;
  const { rows: scores } = JSON.parse(await readFile(path, "utf8")) as { rows: ModelScore[] };
  const sampleSizes = new Set(
    scores.map(
      ({ model, tokenCount, contextCount }) => `${model}: ${tokenCount} tokens in ${contextCount} contexts.`,
    ),
  );
  return {
    id: "models",
    title: "Terms added to Hugging Face models (cosine distance; lower is better)",
    digits: 4,
    notes: [
      "Held-out words are added to a model as new tokens, and its output is compared with the original model's. These scores are from one run of tools/peers/hf_benchmark.py, which docs/models.md describes.",
      [...sampleSizes].join(" "),
    ],
    rows: Array.from(
      Map.groupBy(scores, ({ method }) => method),
      ([label, methodScores]) => ({
        label,
        values: Object.fromEntries(
          methodScores.map(({ model, measure, value }) => [`${model}, ${measure}`, value]),
        ),
      }),
    ),
    claims: [],
    failures: [],
  };
}
