import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, it } from "vitest";

function startProgram(action: string, env = {}) {
  const script = `
    import { Command } from "commander";
    import { runProgram, warn } from "./dist/index.js";
    import { XinciError } from "@xinci/io";
    const remedies = { OUT_OF_MEMORY: "Use --limit.", TOO_LARGE: ({ details }) => details.limit && "Use " + details.limit };
    await runProgram(new Command().action(async () => { ${action} }), { remedies });`;
  const cwd = new URL("..", import.meta.url);
  const child = spawn(process.execPath, ["--input-type=module", "-e", script], { cwd, env });
  const result = Promise.all([once(child, "exit"), text(child.stderr).catch(() => "")]).then(
    ([[status], stderr]) => ({ status, stderr }),
  );
  return { child, result };
}

it.each([
  `throw new Error("No good.")`,
  `setTimeout(() => { throw new Error("No good."); })`,
  `void Promise.reject(new Error("No good."))`,
])("prints one message and exits with status 1: %s", async (action) => {
  expect(await startProgram(action).result).toEqual({ status: 1, stderr: "error: No good.\n" });
});

it("shows the stack with XINCI_DEBUG", async () => {
  expect((await startProgram(`throw new Error("No good.")`, { XINCI_DEBUG: "1" }).result).stderr).toContain(
    "    at ",
  );
});

it("reports a failed allocation as OUT_OF_MEMORY", async () => {
  expect((await startProgram("new ArrayBuffer(2 ** 52)").result).stderr).toMatch(
    /not enough memory.*--limit/,
  );
});

it("runs the exit handlers on Ctrl-C", async () => {
  const { child, result } = startProgram(
    `process.on("exit", () => warn("cleaned up")); setInterval(console.log, 10);`,
  );
  await once(child.stdout, "data");
  child.kill("SIGINT");
  expect(await result).toEqual({ status: 130, stderr: "interrupted\nwarning: cleaned up\n" });
});

it("stops quietly when stdout closes, and continues when stderr does", async () => {
  const printing = startProgram("setInterval(console.log, 10)");
  printing.child.stdout.destroy();
  expect(await printing.result).toEqual({ status: 0, stderr: "" });
  const warning = startProgram(`warn("odd"); setTimeout(() => (process.exitCode = 7), 50)`);
  warning.child.stderr.destroy();
  expect((await warning.result).status).toBe(7);
});

it.each([
  [`"TOO_LARGE", "Failed.", { details: { limit: 5 } }`, "Failed. Use 5"],
  [`"TOO_LARGE", "Failed."`, "Failed."],
  [`"OTHER", "Failed."`, "Failed."],
])("appends the remedy for XinciError(%s)", async (errorArguments, expected) => {
  const { stderr } = await startProgram(`throw new XinciError(${errorArguments})`).result;
  expect(stderr).toBe(`error: ${expected}\n`);
});
