import { once } from "node:events";
import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { createDirectory, readDirectory, startScript } from "../../test/fixtures.ts";
import { lockFile } from "./lock-file.ts";

it("serialises read-modify-write cycles within and between processes, and leaves no file", async () => {
  const directory = createDirectory({ counter: "0" });
  const script = `await Promise.all([1, 2].map(async () => {
    for (let cycle = 0; cycle < 10; cycle++) {
      using lock = await io.lockFile(path);
      await io.writeFileAtomically(path, String(Number(fs.readFileSync(path, "utf8")) + 1));
    }
  }));`;
  const exitStatuses = [1, 2, 3].map(() => startScript(script, join(directory, "counter")).exitStatus);
  expect(await Promise.all(exitStatuses)).toEqual([0, 0, 0]);
  expect(readDirectory(directory)).toEqual({ counter: "60" });
});

it("waits for a holder that used another path to the file, until that holder is killed", async () => {
  const directory = createDirectory();
  symlinkSync("table", join(directory, "link"));
  const script = "await io.lockFile(path); console.log('locked'); setInterval(() => {}, 1000);";
  const { child } = startScript(script, join(directory, "link"));
  await once(child.stdout, "data");
  const onWait = vi.fn<() => void>(() => child.kill("SIGKILL"));
  (await lockFile(join(directory, "table"), { onWait }))[Symbol.dispose]();
  expect(onWait).toHaveBeenCalledOnce();
  expect(readdirSync(directory)).toEqual(["link"]);
});

it("removes its file when the holder exits", async () => {
  const directory = createDirectory();
  expect(
    await startScript("await io.lockFile(path); process.exit(3);", join(directory, "table")).exitStatus,
  ).toBe(3);
  expect(readdirSync(directory)).toEqual([]);
});
