import { hash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { createDirectory, readDirectory, startServer } from "../../test/fixtures.ts";
import { openHubModel } from "./hub-model.ts";

const COMMIT = "a".repeat(40);
const TREE = [
  // The object ID is the output of `printf '{}' | git hash-object --stdin`.
  { type: "file", path: "config.json", size: 2, oid: "9e26dfeeb6e641a33dae4961196235bdb965b21b" },
  { type: "directory", path: "onnx", size: 0, oid: "b".repeat(40) },
  {
    type: "file",
    path: "onnx/model",
    size: 7,
    oid: "c".repeat(40),
    lfs: { oid: hash("sha256", "weights"), size: 7 },
  },
];

async function startHub(overrides = {}) {
  const routes = {
    "/api/models/owner/model/revision/main": JSON.stringify({ id: "owner/model", sha: COMMIT }),
    [`/api/models/owner/model/tree/${COMMIT}`]: JSON.stringify(TREE),
    [`/owner/model/resolve/${COMMIT}/config.json`]: "{}",
    [`/owner/model/resolve/${COMMIT}/onnx/model`]: "weights",
    ...overrides,
  };
  const hub = await startServer(({ url }, response) => {
    const body = routes[url.split("?")[0]];
    response.writeHead(body === undefined ? 404 : 200).end(body);
  });
  vi.stubEnv("HF_ENDPOINT", `${hub.origin}/`);
  return hub;
}

beforeEach(() => {
  vi.stubEnv("HF_TOKEN", "test-token");
  vi.stubEnv("XINCI_CACHE", createDirectory());
});
afterEach(() => vi.unstubAllEnvs());

it("downloads verified files of one commit with the token, and then needs no request", async () => {
  const { requests } = await startHub();
  async function readModelFiles() {
    const model = await openHubModel("owner/model");
    expect(model).toMatchObject({ commit: COMMIT, files: ["config.json", "onnx/model"] });
    await expect(model.downloadFile("vocab.txt")).rejects.toMatchObject({ code: "HUB_FILE_MISSING" });
    await Promise.all(model.files.map((file) => model.downloadFile(file)));
    return readDirectory(model.directory);
  }
  expect(await readModelFiles()).toEqual({ "config.json": "{}", "onnx/model": "weights" });
  expect(await readModelFiles()).toEqual({ "config.json": "{}", "onnx/model": "weights" });
  expect(requests.map(({ headers }) => headers.authorization)).toEqual(Array(4).fill("Bearer test-token"));
});

it("downloads a truncated cached file again", async () => {
  await startHub();
  const model = await openHubModel("owner/model");
  writeFileSync(await model.downloadFile("onnx/model"), "");
  expect(readFileSync(await model.downloadFile("onnx/model"), "utf8")).toBe("weights");
});

it.each([
  ["status 404", { "/api/models/owner/model/revision/main": undefined }, "HUB_ACCESS"],
  ["a web page", { "/api/models/owner/model/revision/main": "<html>" }, "DOWNLOAD_FAILED"],
  ["no commit", { "/api/models/owner/model/revision/main": "{}" }, "DOWNLOAD_FAILED"],
  ["no files", { [`/api/models/owner/model/tree/${COMMIT}`]: "[]" }, "DOWNLOAD_FAILED"],
  [
    "a path outside the model",
    { [`/api/models/owner/model/tree/${COMMIT}`]: JSON.stringify([{ ...TREE[0], path: "../a" }]) },
    "DOWNLOAD_FAILED",
  ],
])("caches nothing from an endpoint that responds with %s", async (_, overrides, code) => {
  await startHub(overrides);
  await expect(openHubModel("owner/model")).rejects.toMatchObject({
    code,
    message: expect.stringContaining("HF_ENDPOINT"),
  });
  expect(readDirectory(process.env.XINCI_CACHE)).toEqual({});
});

it("does not cache a file whose Git object ID differs", async () => {
  await startHub({ [`/owner/model/resolve/${COMMIT}/config.json`]: "[]" });
  const model = await openHubModel("owner/model");
  await expect(model.downloadFile("config.json")).rejects.toThrow("its Git object ID is");
  expect(readDirectory(model.directory)).toEqual({});
});
