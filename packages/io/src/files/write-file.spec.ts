import { chmodSync, chownSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { createDirectory, readDirectory, startScript } from "../../test/fixtures.ts";
import { checkWritable, writeFileAtomically, writeFilesAtomically } from "./write-file.ts";

const DISK_FULL = Object.assign(new Error("ENOSPC"), { code: "ENOSPC", syscall: "write" });

it("keeps a file's mode, applies `mode` to a new file, and removes its exit listener", async () => {
  const directory = createDirectory({ old: "old" });
  const paths = ["old", "new"].map((name) => join(directory, name));
  const listenerCount = process.listenerCount("exit");
  chmodSync(paths[0], 0o662);
  await writeFilesAtomically(paths.map((path) => ({ path, content: "new", mode: 0o600 })));
  expect(readDirectory(directory)).toEqual({ old: "new", new: "new" });
  expect(paths.map((path) => statSync(path).mode & 0o777)).toEqual([0o662, 0o600]);
  expect(process.listenerCount("exit")).toBe(listenerCount);
});

it.runIf(process.getuid?.() === 0)("keeps a file's owner", async () => {
  const path = join(createDirectory({ table: "old" }), "table");
  chownSync(path, 1234, 5678);
  await writeFileAtomically(path, "new");
  expect(statSync(path)).toMatchObject({ uid: 1234, gid: 5678 });
});

it.each([{ table: "old" }, {}])("writes through a symbolic link into a directory with %j", async (files) => {
  const directory = createDirectory(files);
  symlinkSync("table", join(directory, "link"));
  await writeFileAtomically(join(directory, "link"), "new");
  expect(lstatSync(join(directory, "link")).isSymbolicLink()).toBe(true);
  expect(readDirectory(directory)).toEqual({ table: "new" });
});

it("replaces no file if one write fails, and names that one", async () => {
  const directory = createDirectory({ a: "old", b: "old" });
  const files = [
    { path: join(directory, "a"), content: "new" },
    { path: join(directory, "b"), content: () => Promise.reject(DISK_FULL) },
  ];
  await expect(writeFilesAtomically(files)).rejects.toMatchObject({
    code: "DISK_FULL",
    details: { file: files[1].path },
  });
  expect(readDirectory(directory)).toEqual({ a: "old", b: "old" });
  expect(readdirSync(directory)).toEqual(["a", "b"]);
});

it("rejects two outputs that are the same file", async () => {
  const directory = createDirectory();
  symlinkSync(".", join(directory, "link"));
  const files = ["a", "link/a"].map((name) => ({ path: join(directory, name), content: "" }));
  await expect(writeFilesAtomically(files)).rejects.toMatchObject({ code: "OUTPUT_CONFLICT" });
});

it("removes the temporary file when the process exits during the write", async () => {
  const directory = createDirectory({ table: "old" });
  const script = "await io.writeFileAtomically(path, () => process.exit(130));";
  expect(await startScript(script, join(directory, "table")).exitStatus).toBe(130);
  expect(readdirSync(directory)).toEqual(["table"]);
  expect(readDirectory(directory)).toEqual({ table: "old" });
});

it("rejects a directory and a missing parent before writing", () => {
  const directory = createDirectory();
  expect(() => checkWritable(directory)).toThrow(`Cannot write ${directory}: it is a directory`);
  expect(() => checkWritable(join(directory, "missing/a"))).toThrow("missing does not exist");
});
