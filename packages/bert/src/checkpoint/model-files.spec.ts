import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { afterAll, beforeEach, expect, it, vi } from "vitest";
import { useScratchDirectories } from "../../test/scratch.ts";
import { DEFAULT_BACKBONE, findModelFile, requireModelFile } from "./model-files.ts";

const CONTENT = "x".repeat(2.5e6);
const COMMIT = "a".repeat(40);
const lfs = { oid: createHash("sha256").update(CONTENT).digest("hex"), size: CONTENT.length };
const createDirectory = useScratchDirectories();
let requests = [];

const hub = createServer(({ url }, response) => {
  requests.push(url);
  if (url.includes("/resolve/")) response.end(CONTENT);
  else if (url.includes("/tree/"))
    response.end(JSON.stringify([{ type: "file", path: "weights", size: lfs.size, lfs }]));
  else response.end(JSON.stringify({ sha: COMMIT }));
}).listen(0, "127.0.0.1");
await once(hub, "listening");
afterAll(() => hub.close());

beforeEach(() => {
  requests = [];
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${hub.address().port}/`);
  vi.stubEnv("XINCI_CACHE", createDirectory());
});

it("downloads a file once, and reports progress in megabytes", async () => {
  const reports = [];
  const path = await requireModelFile("owner/name", "weights", (...report) => reports.push(report));
  expect(readFileSync(path, "utf8")).toBe(CONTENT);
  expect(reports.at(-1)).toEqual(["downloading weights (MB)", 3, 3]);

  requests = [];
  expect(await requireModelFile("owner/name", "weights")).toBe(path);
  expect(await findModelFile("owner/name", "absent")).toBeUndefined();
  await expect(requireModelFile("owner/name", "absent")).rejects.toMatchObject({
    code: "CHECKPOINT_FILE_MISSING",
  });
  expect(requests).toEqual([]);
});

it("requests a pinned revision of the default backbone", async () => {
  await findModelFile(DEFAULT_BACKBONE, "absent");
  expect(requests[0]).toMatch(/\/revision\/[0-9a-f]{40}/);
});

it.each(["./no-such-directory", "../up/name", "a/b/c", "name?x=1"])(
  "sends no request for %s",
  async (source) => {
    await expect(requireModelFile(source, "weights")).rejects.toMatchObject({ code: "MODEL_SOURCE_INVALID" });
    expect(requests).toEqual([]);
  },
);
