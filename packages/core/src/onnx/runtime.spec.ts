import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempDisposableSync, readdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportOnnx } from "./export.ts";

const model = exportOnnx(
  { inputs: { x: { type: "float", shape: [1] } }, forward: (ops, { x }) => ops.mul(x, 3) },
  new Map(),
);
const MODEL = `Uint8Array.of(${model.join()})`;
const PREDICT = `import(${JSON.stringify(import.meta.resolve("./session.ts"))})
  .then(({ openOnnx }) => openOnnx(${MODEL}))
  .then((predict) => predict({ x: { shape: [1], data: Float32Array.of(2) } }))
  .then(({ data }) => console.log(data.join()), ({ code }) => console.log(code))`;

/** The environment has no CI variable, because ONNX Runtime disables its telemetry when it finds one. */
function runInEmptyHome(source) {
  using directory = mkdtempDisposableSync(join(tmpdir(), "xinci-"));
  const [home, script] = ["home", "script.cjs"].map((name) => join(directory.path, name));
  mkdirSync(home);
  writeFileSync(script, source);
  const { stdout, stderr } = spawnSync(process.execPath, [script], {
    cwd: home,
    env: { HOME: home, TMPDIR: home },
    encoding: "utf8",
  });
  return { stdout, stderr, files: readdirSync(home) };
}

test.each([
  ["the main thread", PREDICT],
  [
    "a worker thread",
    `new (require("node:worker_threads").Worker)(${JSON.stringify(PREDICT)}, { eval: true })`,
  ],
])("inference in %s writes nothing to the home directory", (_thread, source) => {
  expect(runInEmptyHome(source)).toEqual({ stdout: "6\n", stderr: "", files: [] });
});

test("an Intel Mac is rejected before the binary is loaded", () => {
  const source = `Object.defineProperties(process, { platform: { value: "darwin" }, arch: { value: "x64" } }); ${PREDICT}`;
  expect(runInEmptyHome(source).stdout).toBe("ONNX_PLATFORM_UNSUPPORTED\n");
});

test("a binary that fails to load gives a typed error", () => {
  const source = `process.dlopen = () => { throw new Error("invalid ELF header"); }; ${PREDICT}`;
  expect(runInEmptyHome(source).stdout).toBe("ONNX_RUNTIME_UNAVAILABLE\n");
});
