import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Embedder, type GlossaryEntry } from "@xinci/embedder";
import { readGlossary } from "@xinci/text";
import { writeTable } from "@xinci/vectors";
import { formatSeconds } from "../format-comparison.ts";
import { timeFastestRun, runPeer, type Comparison, type Suite } from "../harness.ts";
import { CLIENT_COUNT, runConcurrently, sendRequest } from "../server/http-client.ts";
import { launchGensim, launchXinci, type RunningServer } from "../server/launch.ts";
import { prepareWorkload } from "../server/workload.ts";

const GENSIM = "gensim behind http.server";
/** No peer embeds from definitions, so those rows measure the overhead of HTTP and JSON. */
const LIBRARY = "the library, called directly";
const GOAL = 2;
const SINGLE_RUN_COUNT = 100;

/** The first call's time, and the median of the others. */
async function timeColdAndWarm(runCount: number, callback: (run: number) => Promise<unknown>) {
  const times: number[] = [];
  for (let run = 0; run <= runCount; run++) times.push(await timeFastestRun(1, () => callback(run)));
  return { cold: times[0], warm: times.slice(1).sort((a, b) => a - b)[runCount >> 1] };
}

async function timeLookUps(launch: () => Promise<RunningServer>, entries: GlossaryEntry[]) {
  const start = performance.now();
  const { api, stop } = await launch();
  try {
    const responses = new Map<string, Buffer>();
    const requestNeighbours = async ({ word }: GlossaryEntry) =>
      responses.set(word, await sendRequest(`${api}/similar`, { word }));
    await requestNeighbours(entries[0]);
    const cold = (performance.now() - start) / 1000;
    const single = (await timeColdAndWarm(SINGLE_RUN_COUNT, (run) => requestNeighbours(entries[run]))).warm;
    const concurrent = await timeFastestRun(1, () =>
      runConcurrently(CLIENT_COUNT, entries, requestNeighbours),
    );
    const health = (await timeColdAndWarm(10 * SINGLE_RUN_COUNT, () => sendRequest(`${api}/health`))).warm;
    const lists = entries.map(({ word }) =>
      JSON.parse(String(responses.get(word)), (key, value) => (key === "similarity" ? undefined : value)),
    );
    return {
      cold,
      single,
      concurrent,
      health,
      lists: lists.map(({ neighbours }) => JSON.stringify(neighbours)),
    };
  } finally {
    await stop();
  }
}

async function compareWithLibrary(
  job: string,
  runCount: number,
  callServer: (run: number) => Promise<unknown>,
  callLibrary: typeof callServer,
): Promise<Comparison> {
  const [xinci, peer] = [
    await timeColdAndWarm(runCount, callServer),
    await timeColdAndWarm(runCount, callLibrary),
  ];
  return {
    job,
    seconds: xinci.warm,
    peerSeconds: { [LIBRARY]: peer.warm },
    note: `first call ${formatSeconds(xinci.cold)}`,
  };
}

const runSuite: Suite = async function* ({ dataDirectory, temporaryDirectory }) {
  const { table, tablePath, glossaryPath, entries } = await prepareWorkload(
    dataDirectory,
    temporaryDirectory,
  );
  const [binary, native, output, singleGlossaryPath] = ["table.bin", "table.kv", "out.vec", "one.tsv"].map(
    (name) => join(temporaryDirectory, name),
  );
  await writeTable(binary, table);
  await runPeer("gensim/gensim_server.py", ["convert", binary, native]);

  const xinci = await timeLookUps(() => launchXinci(tablePath), entries);
  const gensim = await timeLookUps(() => launchGensim(native), entries);
  const getTimes = (key: "cold" | "single" | "concurrent" | "health") => ({
    seconds: xinci[key],
    peerSeconds: { [GENSIM]: gensim[key] },
  });
  const matchCount = xinci.lists.filter((list, index) => list === gensim.lists[index]).length;
  yield {
    job: "serve: from launch to the first `similar`",
    ...getTimes("cold"),
    goal: GOAL,
    note: "xinci also loads its model",
  };
  yield { job: "serve: `similar`, one known word", ...getTimes("single"), goal: GOAL };
  yield {
    job: `serve: \`similar\`, ${entries.length} known words from ${CLIENT_COUNT} clients`,
    ...getTimes("concurrent"),
    goal: GOAL,
    note: `${matchCount} of ${entries.length} lists are the same`,
  };
  yield { job: "serve: `health`", ...getTimes("health") };

  const embedder = await Embedder.load({ vectors: table });
  await writeFile(singleGlossaryPath, `${entries[0].word}\t${entries[0].definitions[0]}\n`);
  const { api, stop } = await launchXinci(tablePath);
  try {
    yield await compareWithLibrary(
      "serve: `similar`, one defined word",
      SINGLE_RUN_COUNT,
      (run) => sendRequest(`${api}/similar`, entries[run]),
      (run) => embedder.similar(entries[run].word, entries[run]),
    );
    for (const [size, runCount, selectEntries, file] of [
      ["one word", 20, (run: number) => [entries[run]], singleGlossaryPath],
      [`${entries.length} words`, 1, () => entries, glossaryPath],
    ] as const) {
      yield await compareWithLibrary(
        `serve: \`embed\`, ${size}`,
        runCount,
        (run) => sendRequest(`${api}/embed`, { entries: selectEntries(run) }),
        (run) => embedder.embed(selectEntries(run)),
      );
      yield await compareWithLibrary(
        `serve: \`export\`, ${size}`,
        runCount,
        (run) => sendRequest(`${api}/export`, { entries: selectEntries(run) }),
        async (run) => writeTable(output, (await embedder.embed(selectEntries(run))).table),
      );
      const bytes = await readFile(file);
      yield await compareWithLibrary(
        `serve: \`glossary\`, ${size}`,
        3,
        () => sendRequest(`${api}/glossary?name=a.tsv`, bytes),
        () => readGlossary(file),
      );
    }
    const timeSingleEntryRequests = (clientCount: number) =>
      timeFastestRun(1, () =>
        runConcurrently(clientCount, entries, (entry) => sendRequest(`${api}/embed`, { entries: [entry] })),
      );
    yield {
      job: `serve: \`embed\`, ${entries.length} requests from ${CLIENT_COUNT} clients`,
      seconds: await timeSingleEntryRequests(CLIENT_COUNT),
      peerSeconds: { "xinci, one client (unbatched)": await timeSingleEntryRequests(1) },
    };
  } finally {
    await stop();
  }
};

export default runSuite;
