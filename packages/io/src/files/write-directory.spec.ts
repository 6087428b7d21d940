import { chmodSync, readdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { createDirectory, readDirectory } from "../../test/fixtures.ts";
import { writeDirectoryAtomically } from "./write-directory.ts";

vi.mock("node:fs", async (importOriginal) => {
  const fs = await importOriginal();
  return { ...fs, renameSync: vi.fn<typeof renameSync>(fs.renameSync) };
});

const OLD_FILES = { weights: "old", obsolete: "old", "notes/a.txt": "old" };
const writeWeights = (directory) => writeFileSync(join(directory, "weights"), "new");
const options = { isObsolete: (name) => name === "obsolete" };

it("creates the directory and its parents", async () => {
  const parent = createDirectory();
  await writeDirectoryAtomically(join(parent, "models/a"), writeWeights);
  expect(readDirectory(parent)).toEqual({ "models/a/weights": "new" });
  expect(readdirSync(parent)).toEqual(["models"]);
});

it("keeps the directory itself, its files' modes, and entries that are not obsolete", async () => {
  const directory = createDirectory(OLD_FILES);
  chmodSync(join(directory, "weights"), 0o640);
  const { ino, mode } = statSync(directory);
  await writeDirectoryAtomically(directory, writeWeights, options);
  expect(readDirectory(directory)).toEqual({ weights: "new", "notes/a.txt": "old" });
  expect(statSync(directory)).toMatchObject({ ino, mode });
  expect(statSync(join(directory, "weights")).mode & 0o777).toBe(0o640);
});

it("creates nothing if the write fails", async () => {
  const parent = createDirectory();
  const failWrite = () => Promise.reject(new Error("failed"));
  await expect(writeDirectoryAtomically(join(parent, "models/a"), failWrite)).rejects.toThrow("failed");
  expect(readdirSync(parent)).toEqual([]);
});

it.each([1, 2, 3])("restores the old entries if rename %i fails", async (failingCall) => {
  const directory = createDirectory(OLD_FILES);
  const rename = vi.mocked(renameSync);
  for (let call = 1; call < failingCall; call++)
    rename.mockImplementationOnce(rename.getMockImplementation());
  rename.mockImplementationOnce(() => {
    throw Object.assign(new Error("EACCES"), { code: "EACCES", syscall: "rename" });
  });
  onTestFinished(() => void rename.mockReset());
  await expect(writeDirectoryAtomically(directory, writeWeights, options)).rejects.toMatchObject({
    code: "FILE_PERMISSION",
  });
  expect(readDirectory(directory)).toEqual(OLD_FILES);
});

it("rejects a path that is a file", async () => {
  const path = join(createDirectory({ a: "" }), "a");
  await expect(writeDirectoryAtomically(path, writeWeights)).rejects.toMatchObject({
    code: "FILE_NOT_DIRECTORY",
  });
});
