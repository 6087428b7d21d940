import {
  chmodSync,
  chownSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { z } from "zod";
import { ModelFolder } from "./model-directory.ts";
import { initialWeights } from "./onnx/export.ts";
import { checkModelPath, saveModel } from "./train/save-model.ts";

const inputs = { x: { shape: [2], data: Float32Array.of(1, 2) } };
let parent, path;

beforeEach(() => {
  parent = mkdtempSync(join(tmpdir(), "xinci-"));
  path = join(parent, "model");
});
afterEach(() => rmSync(parent, { recursive: true }));

function createModel({ networkName = "scale", ...networkOverrides } = {}) {
  const network = {
    inputs: { x: { type: "float", shape: ["size"] } },
    forward: (ops, { x }) => ops.mul(x, ops.parameter("factor", [1], { fill: 3 })),
    ...networkOverrides,
  };
  const networks = { [networkName]: { network, weights: initialWeights(network, 1) } };
  return { method: "scale", settings: { factor: 3 }, targets: ["茶叶"], networks };
}

it("saves a single-output model as format 1, and opens it", async () => {
  await saveModel(path, createModel());
  const model = await ModelFolder.open(path);
  expect(model.manifest.format).toBe(1);
  expect(model.settings(z.object({ factor: z.number() }))).toEqual({ factor: 3 });
  expect(await model.targets()).toEqual(["茶叶"]);
  expect((await model.weights("scale")).get("factor").data).toEqual(Float32Array.of(3));
  expect((await (await model.network("scale"))(inputs)).data).toEqual(Float32Array.of(3, 6));
});

it("saves named outputs as format 2, and returns the requested ones", async () => {
  const forward = (ops, { x }) => ({ double: ops.mul(x, 2), total: ops.sum(x, 0) });
  await saveModel(path, createModel({ outputs: ["double", "total"], forward }));
  const model = await ModelFolder.open(path);
  expect(model.manifest.format).toBe(2);
  const predict = await model.network("scale", { outputs: ["total"] });
  expect(await predict(inputs)).toEqual({ total: { shape: [1], data: Float32Array.of(3) } });
});

it("saves binary files as format 2", async () => {
  await saveModel(path, { ...createModel(), files: { "index.bin": Uint8Array.of(0, 255) } });
  const model = await ModelFolder.open(path);
  expect([model.manifest.format, ...(await model.readFile("index.bin"))]).toEqual([2, 0, 255]);
});

it("replaces a model's files, and keeps files that its manifest does not list", async () => {
  await saveModel(path, createModel({ networkName: "previous" }));
  writeFileSync(join(path, "notes.txt"), "notes");
  await saveModel(path, createModel());
  expect(readdirSync(path).sort()).toEqual([
    "manifest.json",
    "notes.txt",
    "scale.onnx",
    "scale.safetensors",
    "targets.json",
  ]);
  expect(readdirSync(parent)).toEqual(["model"]);
});

it("keeps the mode and owner of a replaced directory and its files", async () => {
  await saveModel(path, createModel());
  const paths = [path, join(path, "scale.onnx")];
  chmodSync(paths[0], 0o2750);
  chmodSync(paths[1], 0o640);
  if (process.getuid() === 0) for (const file of paths) chownSync(file, 1234, 5678);
  const readPermissions = () =>
    paths.map((file) => statSync(file)).map(({ mode, uid, gid }) => ({ mode, uid, gid }));
  const expected = readPermissions();
  await saveModel(path, createModel());
  expect(readPermissions()).toEqual(expected);
});

it("refuses to replace a directory that is not a model", async () => {
  mkdirSync(path);
  writeFileSync(join(path, "manifest.json"), '{"name":"an app"}');
  await expect(checkModelPath(path)).rejects.toMatchObject({ code: "MODEL_PATH_OCCUPIED" });
  await expect(saveModel(path, createModel())).rejects.toMatchObject({ code: "MODEL_PATH_OCCUPIED" });
  expect(readFileSync(join(path, "manifest.json"), "utf8")).toBe('{"name":"an app"}');
});

it("reports a missing directory and a truncated file", async () => {
  await expect(ModelFolder.open(path)).rejects.toMatchObject({ code: "MODEL_NOT_FOUND" });
  await saveModel(path, createModel());
  const file = join(path, "scale.onnx");
  truncateSync(file, 20);
  await expect((await ModelFolder.open(path)).network("scale")).rejects.toMatchObject({
    code: "MODEL_CORRUPT",
    details: { file },
  });
});

it.each([
  ['{"format":3}', /format 3.*Upgrade/],
  ['{"format":', "manifest.json is not valid JSON"],
  ['{"format":1,"method":"m","settings":0,"files":{"../x":""}}', 'invalid value at "files.../x"'],
])("rejects the manifest %s", async (manifest, message) => {
  writeFileSync(join(parent, "manifest.json"), manifest);
  await expect(ModelFolder.open(parent)).rejects.toThrow(message);
});
