import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, expect, it, vi } from "vitest";
import { z } from "zod";
import { parseMethodOptions, trainMethod } from "./definition.ts";
import { getMethod, listExternalMethods, loadMethod, registerMethod } from "./registry.ts";

const directory = mkdtempSync(join(tmpdir(), "xinci-"));
afterEach(() => vi.unstubAllEnvs());
afterAll(() => rmSync(directory, { recursive: true }));

const createMethod = (name) => ({
  name,
  version: 1,
  description: "a test method",
  options: z.object({ rank: z.int().min(1).default(4) }),
  load: async ({ path }) => `encoder of ${path}`,
  train: async ({ options }) => ({ settings: options }),
});

function writeModule(name, source) {
  writeFileSync(join(directory, name), source);
  return join(directory, name);
}

it("lists a registered method, and loads a model with it", async () => {
  const method = createMethod("example");
  registerMethod(method);
  registerMethod(method);
  expect(await listExternalMethods()).toEqual([method]);
  expect(await loadMethod({ path: "model", manifest: { method: "example" } })).toBe("encoder of model");
});

it("rejects a duplicate name and an incomplete definition", () => {
  registerMethod(createMethod("duplicate"));
  for (const name of ["duplicate", "cte"]) {
    expect(() => registerMethod(createMethod(name))).toThrow(
      expect.objectContaining({ code: "METHOD_DUPLICATE" }),
    );
  }
  expect(() => registerMethod({ ...createMethod("incomplete"), load: undefined })).toThrow(
    'Invalid method definition at "load"',
  );
});

it("does not import a module that a manifest names", async () => {
  const marker = join(directory, "imported");
  const path = writeModule(
    "side-effect.mjs",
    `(await import("node:fs")).writeFileSync(${JSON.stringify(marker)}, "");`,
  );
  await expect(loadMethod({ manifest: { method: path } })).rejects.toMatchObject({ code: "METHOD_UNKNOWN" });
  expect(existsSync(marker)).toBe(false);
});

it("registers the methods of each file in XINCI_METHODS", async () => {
  const paths = ["first", "second"].map((name) => {
    globalThis[name] = createMethod(name);
    return writeModule(`${name}.mjs`, `export const methods = [globalThis.${name}];`);
  });
  vi.stubEnv("XINCI_METHODS", `${paths.join(" , ")},`);
  expect([await getMethod("first"), await getMethod("second")]).toEqual([
    globalThis.first,
    globalThis.second,
  ]);
});

it("names an entry of XINCI_METHODS that is missing or exports no methods", async () => {
  for (const module of [join(directory, "missing.mjs"), writeModule("empty.mjs", "export {};")]) {
    vi.stubEnv("XINCI_METHODS", module);
    await expect(listExternalMethods()).rejects.toMatchObject({
      code: "METHOD_MODULE_INVALID",
      details: { module },
    });
  }
});

it("applies default options, and rejects invalid and unknown ones", async () => {
  const method = createMethod("options");
  expect(await trainMethod(method, {})).toEqual({ settings: { rank: 4 } });
  expect(() => parseMethodOptions(method, { rank: 0 })).toThrow('Invalid option "rank" for method "options"');
  expect(() => parseMethodOptions(method, { rnak: 2 })).toThrow(/Unrecognized key.*rnak/);
});
