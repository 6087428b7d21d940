import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readManifests } from "./manifest.ts";

test.each(Object.entries(readManifests()))(
  "the card of %s agrees with its manifest",
  (name, { source, licence, files }) => {
    const card = readFileSync(new URL(`../../../../datasets/${name}/README.md`, import.meta.url), "utf8");
    const expectedStrings = [
      source,
      licence,
      "**Split:**",
      ...files.flatMap(({ file, url, sha256 }) => [file, url, sha256]),
    ];
    expect(expectedStrings.filter((expected) => expected && !card.includes(expected))).toEqual([]);
  },
);
