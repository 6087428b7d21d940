import { Agent, request, type IncomingMessage } from "node:http";

export const CLIENT_COUNT = 64;
const agent = new Agent({ keepAlive: true });

/** Returns the response body, and rejects unless the status is 200. It uses `node:http` because `fetch` costs much more CPU time. */
export function sendRequest(url: string, body?: object): Promise<Buffer> {
  const method = body ? "POST" : "GET";
  return new Promise((resolve, reject) => {
    const readResponse = (response: IncomingMessage) => {
      const chunks: Buffer[] = [];
      response.on("data", (chunk) => chunks.push(chunk)).on("error", reject);
      response.on("end", () => {
        const bytes = Buffer.concat(chunks);
        if (response.statusCode === 200) resolve(bytes);
        else reject(new Error(`${url} returned status ${response.statusCode}: ${bytes}`));
      });
    };
    request(url, { method, agent, headers: { "content-type": "application/json" } }, readResponse)
      .on("error", reject)
      .end(body instanceof Buffer ? body : JSON.stringify(body));
  });
}

/** Calls `runJob` for each of `jobs`, with `clientCount` calls in flight. */
export async function runConcurrently<Job>(
  clientCount: number,
  jobs: Iterable<Job>,
  runJob: (job: Job) => Promise<unknown>,
): Promise<void> {
  const queue = jobs[Symbol.iterator]();
  const runClient = async () => {
    for (let next = queue.next(); !next.done; next = queue.next()) await runJob(next.value);
  };
  await Promise.all(Array.from({ length: clientCount }, runClient));
}
