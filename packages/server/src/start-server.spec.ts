import { execFile } from "node:child_process";
import { mkdtempDisposable, readdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { Embedder } from "@xinci/embedder";
import { VectorTable } from "@xinci/vectors";
import { afterAll, expect, it, onTestFinished, vi } from "vitest";
import { CAR_ENTRY, DIMENSION, FOOD_ENTRY, loadEmbedder, sendRequest } from "../test/fixtures.ts";
import { startServer } from "./start-server.ts";

const embedder = await loadEmbedder();
const onWarning = vi.fn<() => void>();
const server = await startServer(embedder, { allowedHosts: ["Vectors.Example"], onWarning });
const { port } = new URL(server.url);

afterAll(() => server.close());

it("listens on loopback by default, and warns about any other address", async () => {
  expect([server.url, onWarning.mock.calls]).toEqual([`http://127.0.0.1:${port}`, []]);
  const publicServer = await startServer(embedder, { host: "0.0.0.0", onWarning });
  onTestFinished(() => publicServer.close());
  expect(onWarning).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("no password"));
  expect(publicServer.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
});

it.each([
  [{ port: Number(port) }, "SERVER_PORT_IN_USE"],
  [{ host: "" }, "SERVER_HOST_EMPTY"],
  [{ allowedHosts: ["https://vectors.example"] }, "SERVER_ALLOWED_HOST_INVALID"],
])("fails to start with %j", async (options, code) => {
  await expect(startServer(embedder, options)).rejects.toMatchObject({ code });
});

it.each([
  [200, {}],
  [200, { host: `LOCALHOST:${port}` }],
  [200, { host: "[::1]:9000" }],
  [200, { origin: server.url, "sec-fetch-site": "same-origin" }],
  [200, { host: "vectors.example", origin: "https://vectors.example" }],
  [403, { host: "other.example", origin: "http://other.example", "sec-fetch-site": "same-origin" }],
  [403, { host: "localhost.other.example" }],
  [403, { host: "127.0.0.1.other.example" }],
  [403, { origin: "https://other.example" }],
  [403, { origin: "http://127.0.0.1:1" }],
  [403, { origin: "null" }],
  [403, { "sec-fetch-site": "cross-site" }],
  [403, { "sec-fetch-site": "same-site", "sec-fetch-dest": "iframe" }],
])("responds with %i to the headers %j, for both the API and the page", async (status, headers) => {
  for (const [path, body] of [["/api/similar", { word: "汽车" }], ["/api/health"], ["/"]]) {
    const response = await sendRequest(server.url + path, body, headers);
    expect([response.status, response.headers["access-control-allow-origin"]]).toEqual([status, undefined]);
  }
});

it("lets another site link to the page, but not post a form", async () => {
  const headers = { "sec-fetch-site": "cross-site", "sec-fetch-dest": "document" };
  expect((await sendRequest(server.url, undefined, headers)).status).toBe(200);
  expect((await sendRequest(`${server.url}/api/glossary`, "米线：小吃", headers)).status).toBe(403);
});

it("infers from the original rows of an extended table, and looks words up in all rows", async () => {
  const { words } = embedder.table;
  const values = [...words, "汽车", "医院"].flatMap((word) => [...embedder.table.get(word)]);
  const vectors = VectorTable.from([...words, FOOD_ENTRY.word, "旧词"], Float32Array.from(values), DIMENSION);
  const extendedServer = await startServer(await Embedder.load({ vectors }), { originalEmbedder: embedder });
  onTestFinished(() => extendedServer.close());
  const request = { entries: [FOOD_ENTRY, CAR_ENTRY] };
  for (const route of ["export", "extend"]) {
    const { bytes, headers } = await sendRequest(`${extendedServer.url}/api/${route}`, request);
    expect(bytes).toEqual((await sendRequest(`${server.url}/api/${route}`, request)).bytes);
    expect(headers["xinci-removed"]).toBe(route === "extend" ? "1" : undefined);
  }
  const { json } = await sendRequest(`${extendedServer.url}/api/similar`, { word: "旧词", k: 1 });
  expect(json.neighbours).toEqual([{ word: "医院", similarity: expect.closeTo(1) }]);
});

it("writes no file, opens no outgoing connection, and lets the process exit after close", async () => {
  await using home = await mkdtempDisposable(join(tmpdir(), "xinci-server-"));
  const script = `
    import { subscribe } from "node:diagnostics_channel";
    import { Embedder } from "@xinci/embedder";
    import { startServer } from "@xinci/server";
    subscribe("net.client.socket", ({ socket }) => socket.on("connectionAttempt", (address) => console.log(address)));
    const server = await startServer(await Embedder.load({ limit: 2000 }));
    const post = (route, body) =>
      fetch(server.url + "/api/" + route, { method: "POST", headers: { "content-type": "application/json" }, body });
    const { entries } = await (await post("glossary", "网约车：用手机预约的汽车")).json();
    for (const route of ["embed", "export", "extend", "export-glossary"]) {
      const response = await post(route, JSON.stringify({ entries }));
      await response.bytes();
      if (!response.ok) throw new Error(route);
    }
    await server.close();`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
    cwd: import.meta.dirname,
    env: { HOME: home.path, TMPDIR: home.path, XDG_CACHE_HOME: home.path },
  });
  expect(new Set(stdout.trim().split("\n"))).toEqual(new Set(["127.0.0.1"]));
  expect(await readdir(home.path)).toEqual([]);
});
