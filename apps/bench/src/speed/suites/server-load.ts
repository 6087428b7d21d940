import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Suite } from "../harness.ts";
import { CLIENT_COUNT, runConcurrently, sendRequest } from "../server/http-client.ts";
import { launchXinci } from "../server/launch.ts";
import { prepareWorkload } from "../server/workload.ts";

const INTERVAL_COUNT = 6;
const INTERVAL_SECONDS = 10;
const SINGLE_CLIENT_SECONDS = 5;

async function readResidentMegabytes(pid: number): Promise<number> {
  const { stdout } = await promisify(execFile)("ps", ["-o", "rss=", "-p", String(pid)]);
  return Math.round(Number(stdout) / 1024);
}

/** One minute of mixed requests. Every out-of-vocabulary word is unique, so that an unbounded cache would increase memory. */
const runSuite: Suite = async function* ({ dataDirectory, temporaryDirectory }) {
  const { tablePath, entries } = await prepareWorkload(dataDirectory, temporaryDirectory);
  const { api, pid, stop } = await launchXinci(tablePath);
  let [requestCount, errorCount] = [0, 0];

  function* generateRequests(seconds: number): Generator<[route: string, body: object]> {
    for (const end = performance.now() + 1000 * seconds; performance.now() < end;) {
      const { word, definitions } = entries[++requestCount % entries.length];
      const oovEntry = { word: `${word}${requestCount}`, definitions };
      if (requestCount % 3 === 0) yield ["embed", { entries: [oovEntry] }];
      else yield ["similar", requestCount % 3 === 1 ? { word } : { ...oovEntry, explain: true, map: true }];
    }
  }

  const latencies: number[] = [];
  const applyLoad = (clientCount: number, seconds: number) =>
    runConcurrently(clientCount, generateRequests(seconds), async ([route, body]) => {
      const start = performance.now();
      await sendRequest(`${api}/${route}`, body).catch(() => errorCount++);
      latencies.push(performance.now() - start);
    });

  try {
    const memory: number[] = [];
    for (let interval = 0; interval < INTERVAL_COUNT; interval++) {
      await applyLoad(CLIENT_COUNT, INTERVAL_SECONDS);
      memory.push(await readResidentMegabytes(pid));
    }
    const concurrentLatencies = latencies.splice(0).sort((a, b) => a - b);
    const [median, p99] = [0.5, 0.99].map((quantile) =>
      Math.round(concurrentLatencies[Math.floor(quantile * concurrentLatencies.length)]),
    );
    await applyLoad(1, SINGLE_CLIENT_SECONDS);
    yield {
      job: `serve: ${CLIENT_COUNT} clients for a minute, time per request`,
      seconds: (INTERVAL_COUNT * INTERVAL_SECONDS) / concurrentLatencies.length,
      peerSeconds: { "xinci, one client": SINGLE_CLIENT_SECONDS / latencies.length },
      note: `${concurrentLatencies.length} requests, ${errorCount} errors; median latency ${median} ms, 99% within ${p99} ms; resident MB every ${INTERVAL_SECONDS} s: ${memory.join(", ")}`,
    };
  } finally {
    await stop();
  }
};

export default runSuite;
