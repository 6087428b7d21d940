import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readModelScores } from "./model-scores.ts";

it("creates one row per method and one column per model, or no table without the file", async () => {
  using directory = mkdtempDisposableSync(join(tmpdir(), "models-"));
  const path = join(directory.path, "models.json");
  expect(await readModelScores(path)).toBeUndefined();
  const createScore = (model, method, value) => ({
    model,
    method,
    value,
    measure: "distance",
    tokenCount: 2,
    contextCount: 3,
  });
  writeFileSync(
    path,
    JSON.stringify({
      rows: [createScore("a", "mean", 0.4), createScore("a", "xinci", 0.1), createScore("b", "mean", 0.3)],
    }),
  );
  const { rows, notes } = await readModelScores(path);
  expect(rows).toEqual([
    { label: "mean", values: { "a, distance": 0.4, "b, distance": 0.3 } },
    { label: "xinci", values: { "a, distance": 0.1 } },
  ]);
  expect(notes[1]).toBe("a: 2 tokens in 3 contexts. b: 2 tokens in 3 contexts.");
});
