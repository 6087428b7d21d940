import { hash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createDataDirectory } from "../../test/fixtures.ts";
import { checkData, locateManifestFile, locateFile } from "./locate.ts";

const CONTENT = Buffer.from("李白\t诗\t9.2\n".repeat(100));
const sendContent = (response) => response.end(CONTENT);

async function startServer(respond) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    respond(response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const checksum = { bytes: CONTENT.length, sha256: hash("sha256", CONTENT) };
  return { requests, origin, entry: { file: "eval/a.txt", url: `${origin}/a`, ...checksum } };
}

test("downloads once, and again when the cached copy is damaged", async () => {
  const [{ entry, requests }, options] = [await startServer(sendContent), createDataDirectory()];
  const path = await locateManifestFile(entry, options);
  expect(await locateManifestFile(entry, options)).toBe(join(options.cache, "datasets/eval/a.txt"));
  expect(requests).toHaveLength(1);
  writeFileSync(path, "damaged");
  expect(readFileSync(await locateManifestFile(entry, options))).toEqual(CONTENT);
  expect(readdirSync(dirname(path))).toEqual(["a.txt"]);
});

test("prefers the data directory, and a mirror to the manifest's URL", async () => {
  const { entry, requests, origin } = await startServer(sendContent);
  const options = createDataDirectory({ "eval/a.txt": "mine" });
  expect(await locateManifestFile(entry, options)).toBe(join(options.folder, "eval/a.txt"));
  await locateManifestFile({ ...entry, file: "eval/b.txt" }, { ...options, mirror: `${origin}/copy/` });
  expect(requests).toEqual(["/copy/eval/b.txt"]);
});

test("names the manual alternative when a download fails", async () => {
  const { entry } = await startServer((response) => response.writeHead(404).end());
  await expect(locateManifestFile(entry, { ...createDataDirectory(), folder: "" })).rejects.toThrow(
    /status 404.*eval\/a.txt.*XINCI_DATA/,
  );
});

test("names the destination of a file that must be obtained manually", async () => {
  const options = createDataDirectory();
  const file = "eval/fudan/answer.tar.gz";
  await expect(locateFile(file, options)).rejects.toThrow(`Save it as ${join(options.folder, file)}`);
  await expect(locateFile(file, { ...options, folder: "" })).rejects.toThrow(/GenTang.*XINCI_DATA/);
  await expect(locateFile(file, { ...options, folder: join(options.folder, "typo") })).rejects.toThrow(
    "typo does not exist",
  );
});

test("reports which files differ from their manifests", async () => {
  const classes = "finance realty stocks education science society politics sports game entertainment";
  const statuses = await checkData(
    createDataDirectory({
      "eval/thucnews-titles/class.txt": classes.replaceAll(" ", "\n"),
      "eval/thucnews-titles/dev.txt": "other",
      "eval/thucnews-titles/train.txt": "any",
    }),
  );
  const titles = statuses.filter(({ dataset }) => dataset === "thucnews-titles");
  expect(titles.map(({ status }) => status)).toEqual(["verified", "differs", "missing", "unverified"]);
});
