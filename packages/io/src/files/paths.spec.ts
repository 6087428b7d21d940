import { linkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { createDirectory } from "../../test/fixtures.ts";
import { isSameFile, resolveCanonicalPath } from "./paths.ts";

function createLinks() {
  const directory = createDirectory({ "data/nested/a": "", "data/b": "" });
  symlinkSync("data/nested", join(directory, "link"));
  symlinkSync("link/new", join(directory, "dangling"));
  symlinkSync("link/../new", join(directory, "dangling-parent"));
  symlinkSync("loop", join(directory, "loop"));
  linkSync(join(directory, "data/b"), join(directory, "hard"));
  return directory;
}

it.each([
  ["link/a", "data/nested/a"],
  ["link/new", "data/nested/new"],
  ["link/new/deeper", "data/nested/new/deeper"],
  ["link/../new", "data/new"],
  ["dangling", "data/nested/new"],
  ["dangling-parent", "data/new"],
])("resolves %s to %s", (path, expected) => {
  const directory = createLinks();
  expect(resolveCanonicalPath(`${directory}/${path}`)).toBe(join(directory, expected));
  expect(isSameFile(`${directory}/${path}`, join(directory, expected))).toBe(true);
});

it.each([
  ["hard", "data/b", true],
  ["link/a", "data/b", false],
  ["link/new", "new", false],
  ["loop", "data/b/child", false],
])("compares %s with %s as %s", (first, second, expected) => {
  const directory = createLinks();
  expect(isSameFile(join(directory, first), join(directory, second))).toBe(expected);
});
