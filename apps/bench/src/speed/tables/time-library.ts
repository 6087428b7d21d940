// Times one job of the library, and prints the result as JSON.
import { readFileSync } from "node:fs";
import { Embedder, readGlossary } from "@xinci/embedder";
import { readTable } from "@xinci/vectors";
import { timeFastestRun } from "../harness.ts";

const RUN_COUNT = 3;

const JOBS: Record<string, (table: string, input: string) => Promise<unknown>> = {
  load: (path) => timeFastestRun(RUN_COUNT, () => readTable(path)),

  async search(path, queriesPath) {
    const table = await readTable(path);
    const queries = JSON.parse(readFileSync(queriesPath, "utf8")) as string[];
    const neighbours = table.nearestBatch(queries).map((results) => results.map(({ word }) => word));
    return {
      neighbours,
      single: await timeFastestRun(RUN_COUNT, () => queries.map((word) => table.nearest(word))),
      batch: await timeFastestRun(RUN_COUNT, () => table.nearestBatch(queries)),
    };
  },

  async embed(vectors, glossaryPath) {
    const [embedder, glossary] = await Promise.all([Embedder.load({ vectors }), readGlossary(glossaryPath)]);
    return timeFastestRun(RUN_COUNT, () => embedder.embed(glossary));
  },
};

const [job, table, input] = process.argv.slice(2);
console.log(JSON.stringify(await JOBS[job](table, input)));
