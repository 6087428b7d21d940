import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { REPOSITORY_ROOT } from "../../repository-root.ts";
import { runPeer } from "../harness.ts";
import { sendRequest } from "./http-client.ts";

export interface RunningServer {
  api: string;
  stop(): Promise<unknown>;
}

const POLL_INTERVAL_MS = 5;

export async function launchXinci(table: string): Promise<RunningServer & { pid: number }> {
  const server = spawn(
    process.execPath,
    [join(REPOSITORY_ROOT, "apps/cli/bin/xinci.js"), "serve", "--vectors", table, "--port", "0"],
    {
      // Omits this process's TensorFlow variables, which a user's server would not have.
      env: { PATH: process.env.PATH },
    },
  );
  let log = "";
  server.stderr.on("data", (text) => (log += text));
  const closed = once(server, "close");
  const [url] = await Promise.race([once(server.stdout, "data"), closed.then(() => [])]);
  if (!url) throw new Error(`xinci serve did not start: ${log}`);
  return { api: `${String(url).trim()}/api`, pid: server.pid!, stop: () => (server.kill(), closed) };
}

export async function launchGensim(table: string): Promise<RunningServer> {
  const portProbe = createServer().listen(0, "127.0.0.1");
  await once(portProbe, "listening");
  const { port } = portProbe.address() as AddressInfo;
  await once(portProbe.close(), "close");

  const url = `http://127.0.0.1:${port}`;
  const exited = runPeer("gensim/gensim_server.py", ["serve", table, String(port)]);
  do await Promise.race([exited, setTimeout(POLL_INTERVAL_MS)]);
  while (!(await sendRequest(`${url}/api/health`).catch(() => false)));
  return { api: `${url}/api`, stop: () => Promise.all([sendRequest(`${url}/stop`, {}), exited]) };
}
