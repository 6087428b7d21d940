// Reading, searching and extending the reference table.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { writeTable } from "@xinci/vectors";
import { runPeer, type Suite } from "../harness.ts";
import { runGensim } from "../tables/gensim.ts";
import { unpackReferenceTable, writeGlossaries, writeTableMatrix } from "../tables/inputs.ts";
import { runLibrary, runXinci } from "../tables/run-node.ts";

const QUERY_COUNT = 300;
const GLOSSARY_SIZE = 2000;

interface SearchTimes<Time> {
  single: Time;
  batch: Time;
}

const runSuite: Suite = async function* (context) {
  const { table, text } = await unpackReferenceTable(context.dataDirectory, context.temporaryDirectory);
  const [binary, matrix, queryWords, queryRows, output] = [
    "reference.bin",
    "reference.safetensors",
    "query-words.json",
    "query-rows.json",
    "out.vec",
  ].map((name) => join(context.temporaryDirectory, name));
  await writeTable(binary, table);
  await writeTableMatrix(matrix, table);
  const rows = Array.from({ length: QUERY_COUNT }, (_, index) =>
    Math.floor((index * table.size) / QUERY_COUNT),
  );
  await writeFile(queryRows, JSON.stringify(rows));
  await writeFile(queryWords, JSON.stringify(rows.map((row) => table.words[row])));

  const gensimText = await runGensim(text, "--save", output);
  yield {
    job: "read text",
    seconds: await runLibrary("load", text),
    peerSeconds: { gensim: gensimText.load },
    goal: 10,
  };
  const gensimBinary = await runGensim(binary, "--queries", queryWords, "--runs", "3");
  yield {
    job: "read binary",
    seconds: await runLibrary("load", binary),
    peerSeconds: { gensim: gensimBinary.load },
    goal: 2,
  };

  const xinci = await runLibrary<SearchTimes<number> & { neighbours: string[][] }>(
    "search",
    binary,
    queryWords,
  );
  const peer = await runPeer<SearchTimes<Record<string, number>> & { neighbourRows: number[][] }>(
    "search_speed.py",
    [matrix, queryRows],
  );
  const matchCount = peer.neighbourRows.filter((neighbourRows, query) =>
    neighbourRows.every((row) => xinci.neighbours[query].includes(table.words[row])),
  ).length;
  yield {
    job: `top 10 for ${QUERY_COUNT} words, one at a time`,
    seconds: xinci.single,
    peerSeconds: { ...peer.single, gensim: gensimBinary.search },
    goal: 2,
  };
  yield {
    job: `top 10 for ${QUERY_COUNT} words, as a batch`,
    seconds: xinci.batch,
    peerSeconds: peer.batch,
    goal: 2,
    note: `${matchCount} results equal NumPy's`,
  };

  const [glossary] = await writeGlossaries(context, table, [GLOSSARY_SIZE]);
  const { seconds, peakMegabytes } = await runXinci([
    "extend",
    glossary,
    "--vectors",
    text,
    "-o",
    join(context.temporaryDirectory, "extended.vec"),
  ]);
  yield {
    job: `xinci extend, ${GLOSSARY_SIZE} words, text in and out`,
    seconds,
    peerSeconds: { "gensim, load and save only": gensimText.load + gensimText.save },
    goal: 4,
    note: `peak ${peakMegabytes} MB`,
  };
};

export default runSuite;
