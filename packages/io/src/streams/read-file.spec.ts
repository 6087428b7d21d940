import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { createDirectory } from "../../test/fixtures.ts";
import { readFileBytes } from "./read-file.ts";

const readContent = (content, options?) =>
  readFileBytes(join(createDirectory({ file: content }), "file"), options);

it("returns the same bytes from a plain file and from its gzip members", () => {
  const parts = fc.array(fc.string({ unit: "grapheme" }), { minLength: 1 });
  return fc.assert(
    fc.asyncProperty(parts, async (parts) => {
      const expected = Buffer.from(parts.join(""));
      expect(await readContent(expected)).toEqual(expected);
      expect(await readContent(Buffer.concat(parts.map((part) => gzipSync(part))))).toEqual(expected);
    }),
    { seed: 1, numRuns: 30 },
  );
});

it("keeps the chunks of a file that is larger than its buffers", async () => {
  const content = Buffer.from(Uint32Array.from({ length: 1e6 }, (_, index) => index).buffer);
  expect((await readContent(content)).equals(content)).toBe(true);
  expect((await readContent(gzipSync(content, { level: 1 }))).equals(content)).toBe(true);
});

it("applies maxBytes to the decompressed content", async () => {
  const content = gzipSync(Buffer.alloc(10_000));
  expect(await readContent(content, { maxBytes: 10_000 })).toHaveLength(10_000);
  await expect(readContent(content, { maxBytes: 9999 })).rejects.toMatchObject({
    code: "FILE_TOO_LARGE",
    details: { limit: 9999 },
  });
});

it.each([
  ["missing", "FILE_NOT_FOUND"],
  [".", "FILE_IS_DIRECTORY"],
  ["truncated", "ARCHIVE_DAMAGED"],
])("reports the path %s as %s", async (name, code) => {
  const file = join(createDirectory({ truncated: gzipSync("text").subarray(0, -3) }), name);
  await expect(readFileBytes(file)).rejects.toMatchObject({
    code,
    details: { file },
    message: expect.stringContaining(`${file}: `),
  });
});
