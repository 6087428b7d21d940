import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { zipSync } from "fflate";
import { onTestFinished, vi } from "vitest";

/** Options that name a new data directory and cache. A request for a file that the test omitted fails without leaving loopback. */
export function createDataDirectory(files: Record<string, string | Uint8Array> = {}) {
  const root = mkdtempSync(join(tmpdir(), "xinci-data-"));
  const [directory, cache] = ["data", "cache"].map((name) => join(root, name));
  mkdirSync(directory);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  const realFetch = fetch;
  vi.stubGlobal("fetch", (url, options) => {
    if (new URL(url).hostname !== "127.0.0.1") throw new Error("Tests fetch from loopback only");
    return realFetch(url, options);
  });
  onTestFinished(() => {
    vi.unstubAllGlobals();
    rmSync(root, { recursive: true });
  });
  return { folder: directory, cache, mirror: "" };
}

export function createZip(members: Record<string, string | Uint8Array>) {
  return zipSync(
    Object.fromEntries(Object.entries(members).map(([name, content]) => [name, Buffer.from(content)])),
  );
}

let gbkCodes: Map<string, number[]> | undefined;

/** Node decodes GBK but cannot encode it. */
export function encodeGbk(text: string) {
  if (!gbkCodes) {
    const decoder = new TextDecoder("gb18030");
    const pairs = Array.from({ length: 94 * 94 }, (_, index) => [
      0xa1 + Math.floor(index / 94),
      0xa1 + (index % 94),
    ]);
    gbkCodes = new Map(pairs.map((pair) => [decoder.decode(Uint8Array.from(pair)), pair]));
  }
  return Buffer.from([...text].flatMap((character) => gbkCodes.get(character) ?? character.charCodeAt(0)));
}

export const flattenSplits = ({ train, dev, test }) => [...train, ...dev, ...test];

export const generateLines = (count: number, createLine: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => createLine(index)).join("\n");

export const formatSentence = ({ words, tags }) =>
  words.map((word, index) => `${word}/${tags[index]}`).join(" ");
